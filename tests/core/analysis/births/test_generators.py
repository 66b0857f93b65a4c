import pytest
from scipy.stats import chisquare

from core import Settings
from core.analysis.births.generators import Sample, shapes_of_size


def test_shapes_are_counted_by_the_catalan_numbers():
    assert [len(shapes_of_size(size, 12)) for size in range(3, 15, 2)] == [1, 2, 5, 14, 42, 132]


@pytest.mark.parametrize("creation", ["bijection", "grammar"])
@pytest.mark.parametrize("max_depth", [12, 4])
def test_the_uniform_generators_pass_chi_squared_over_all_small_shapes(creation, max_depth):
    sample = Sample.draw(creation, Settings(max_size=13, max_depth=max_depth), 30_000)
    assert sample.sizes.sum() == sample.depths.sum() == 30_000
    for size in range(5, 15, 2):
        counts = sample.counts(shapes_of_size(size, max_depth))
        assert counts.sum() == sample.sizes[size] and counts.min() > 0
        assert chisquare(counts).pvalue > 0.001


@pytest.mark.parametrize("creation", ["ramped", "grow", "full", "prototype"])
def test_the_same_test_rejects_generators_that_stop_at_a_depth(creation):
    sample = Sample.draw(creation, Settings(initial_depth=2), 2000)
    assert chisquare(sample.counts(shapes_of_size(7, 12))).pvalue < 1e-9
