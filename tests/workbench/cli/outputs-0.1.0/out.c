/* A polynomial network from PNN Workbench.
 * The guard is on: every input and node is clipped to its training range, widened by a tenth.
 *
 * predict(x) gives "λ" from
 *   x[0]  "a"
 *   x[1]  "b"
 */

static double clip(double value, double low, double high)
{
    return value < low ? low : value > high ? high : value;
}

double predict(const double x[2])
{
    const double u1 = clip((x[1] - 2.201393259212654) / 0.5588062803994721, -2.3385482647555498, 1.664777261084339);
    const double u2 = clip((x[0] - 2.0062508288650913) / 0.5871326848288929, -2.037687948840175, 1.9604413894008144);
    const double z2 = clip(-0.6206635123387522 - 0.7349122726145947 * u2 + 0.6190086181102018 * u2 * u2, -1.1654863474661683, 2.7573452474571023);
    const double z1 = clip(0.22954462493891978 + 1.2793517737851974 * z2 - 0.2358477156704218 * z2 * z2, -1.3046447456236951, 2.241263492011361);
    const double z0 = clip(0.00714467256631048 + 0.9412852430316195 * z1 - 0.13035992581455702 * u1 + 0.2430154349365325 * z1 * u1, -1.7290256554739731, 2.654079231171581);
    return -0.786485882502566 + 1.4855972808744993 * z0;
}
