import random

from workbench.plots.labels import short_labels


def test_alike_names_keep_the_word_that_differs():
    names = ["Temperature (inlet), °C", "Temperature (outlet), °C", "sunspots lag 11", "x"]
    assert list(short_labels(names).values()) == [
        "Temper…inlet",
        "Tempe…outlet",
        "sunspot…g 11",
        "x",
    ]


def test_any_names_get_distinct_labels_that_fit():
    rng = random.Random(0)
    for _ in range(500):
        parts = ["aaaaaaa", "b", " ", "…", "#1"]
        names = {"".join(rng.choices(parts, k=rng.randint(1, 6))) for _ in range(40)}
        labels = short_labels(sorted(names), most := rng.randint(9, 14))
        assert len(set(labels.values())) == len(names)
        assert max(map(len, labels.values())) <= most
        assert all(labels[name] == name for name in names if len(name) <= most)
