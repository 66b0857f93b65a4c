import io
import json
import os
import tracemalloc
import zipfile
from dataclasses import asdict, replace

import numpy as np
import pytest

from core import Dataset, Run, Settings
from core.evolve import run_file
from core.model.tree import FIGURE_2_1
from tests.reference.runs import DATA, SETTINGS, X, assert_same_run, bits, y


def steered(generations):
    run = Run(DATA, SETTINGS, seed=5)
    run.step(6)
    run.update(mu=0.05, max_size=41, ridge=1e-3)
    run.inject(FIGURE_2_1)
    run.step(generations - 6)
    return run


def read(content, **limits):
    return Run.read(io.BytesIO(content), **limits)


@pytest.fixture(scope="module")
def saved():
    return steered(8).to_bytes()


def rewritten(content, name, change):
    """The file with `change` applied to one part; a part that becomes None is left out."""
    out = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(out, "w") as new:
        for entry in old.namelist():
            part = change(old.read(entry)) if entry == name else old.read(entry)
            if part is not None:
                new.writestr(entry, part, zipfile.ZIP_DEFLATED if entry == name else None)
    return out.getvalue()


def with_manifest(content, change):
    def edit(text):
        manifest = json.loads(text)
        change(manifest)
        return json.dumps(manifest)

    return rewritten(content, "run.json", edit)


def with_array(content, name, change):
    def edit(part):
        out = io.BytesIO()
        np.save(out, change(np.load(io.BytesIO(part))))
        return out.getvalue()

    return rewritten(content, f"{name}.npy", edit)


def test_saved_at_20_and_continued_to_40_equals_an_unbroken_run(tmp_path):
    steered(20).save(tmp_path / "half")
    run = Run.load(tmp_path / "half")
    assert run.generation == 20
    run.step(20)
    assert_same_run(run, steered(40))


def test_generations_left_out_of_the_file_are_replayed():
    run = steered(150)
    loaded = read(run.to_bytes())
    assert len(loaded.history.keyframes) <= run_file.MOST_KEYFRAMES + 1
    assert_same_run(loaded, run)


def test_changes_still_to_come_are_saved():
    run = steered(12)
    loaded = read(run.fork(0).to_bytes())
    loaded.step(12)
    assert_same_run(loaded, run)


def test_data_and_notes_come_back_and_give_the_same_file():
    data = Dataset.from_arrays(
        X[:, :2], y, names=["<b>°C</b>", "=1+1"], target="λ", test=0.3, title="T", time=y
    )
    run = Run(data, SETTINGS)
    run.notes["lesson"] = [1, "two"]
    loaded = read(run.to_bytes())
    for name in Dataset.__dataclass_fields__:
        np.testing.assert_array_equal(getattr(loaded.data, name), getattr(data, name))
    assert loaded.notes == run.notes
    assert loaded.to_bytes() == run.to_bytes()


def test_groups_come_back_and_are_optional(saved):
    data = Dataset.from_arrays(X, y, groups=np.resize(["b", "a", "a"], len(y)))
    assert read(Run(data, SETTINGS).to_bytes()).data.groups.tolist() == data.groups.tolist()
    assert read(saved).data.groups is None


@pytest.mark.parametrize("failing", ["disk", "set", "list"])
def test_a_failed_save_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch, failing):
    def full_disk(descriptor):
        raise OSError(28, "No space left on device")

    run, path = steered(6), tmp_path / "run"
    run.save(path)
    before = path.read_bytes()
    run.step()
    if failing == "disk":
        monkeypatch.setattr(os, "fsync", full_disk)
    else:
        run.notes = {"set": {1}} if failing == "set" else [1]
    with pytest.raises((OSError, ValueError), match=r"No space left|plain JSON"):
        run.save(path)
    assert list(tmp_path.iterdir()) == [path] and path.read_bytes() == before


def test_a_file_cut_off_anywhere_is_refused(saved):
    for length in [*range(0, len(saved), 997), len(saved) - 1]:
        with pytest.raises(ValueError, match="cut off"):
            read(saved[:length])


def test_foreign_files_are_refused(saved):
    arrays = io.BytesIO()
    np.savez(arrays, X=X)
    for content in (
        b"a,b\n1,2\n",
        arrays.getvalue(),
        with_manifest(saved, lambda manifest: manifest.update(kind="other")),
        rewritten(saved, "run.json", lambda text: "[]"),
    ):
        with pytest.raises(ValueError, match="not a saved run"):
            read(content)


def test_a_flipped_bit_is_refused_or_harmless(saved):
    expected, rng, refused = bits(read(saved).current), np.random.default_rng(0), 0
    for place in rng.integers(len(saved), size=100):
        content = bytearray(saved)
        content[place] ^= 1 << rng.integers(8)
        try:
            run = read(content)
        except ValueError:
            refused += 1
        else:
            assert bits(run.current) == expected and np.array_equal(run.data.X, X)
    assert refused > 50


def settings_of(manifest, change=0):
    return manifest["changes"][change]["settings"]


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda m: m.update(format=2), "has format 2, .* newer pnn-workbench"),
        (lambda m: settings_of(m).update(islands=2), "unknown setting 'islands': .* newer"),
        (lambda m: settings_of(m).update(mutation="mine"), "plug-in mutation 'mine'"),
        (lambda m: settings_of(m).update(mu=7), "damaged: mu must be"),
        (lambda m: settings_of(m).update(population=50_000), "damaged: its population changes"),
        (lambda m: settings_of(m, 1).update(max_depth=3), "damaged: .* too deep"),
        (lambda m: m.update(format="1"), "damaged"),
        (lambda m: m.pop("changes"), "damaged"),
        (lambda m: m["changes"].reverse(), "damaged: its changes are not in order"),
        (lambda m: m["changes"][1].update(injected=["p1(x1,x99)"]), "damaged: .* reads x99"),
        (lambda m: m["keyframes"].append(10**9), "damaged: .* wrong shape"),
        (lambda m: m["champions"].append([99, "p1(x1,x2)"]), "damaged: its champions"),
        (lambda m: m["data"].update(names=[1] * 7), "damaged: a name is not text"),
        (lambda m: m["data"].update(names="abcdefg"), "damaged: a name is not text"),
    ],
)
def test_an_altered_manifest_is_refused(saved, change, reason):
    with pytest.raises(ValueError, match=reason):
        read(with_manifest(saved, change))


def put(value, field=None):
    def change(array):
        (array[field] if field else array).flat[1] = value
        return array

    return change


@pytest.mark.parametrize(
    ("name", "change", "reason"),
    [
        ("8/genes", put(-8), "unknown input"),
        ("8/genes", put(17), "unknown input or polynomial"),
        ("8/genes", np.abs, "not a tree"),
        ("8/genes", lambda genes: genes[1:], "wrong shape"),
        ("8/genes", lambda genes: genes.astype(object), "OBJECT"),
        ("8/members", put(10**6, "size"), "impossible size"),
        ("8/members", put(np.nan, "fitness"), "without a fitness"),
        ("8/births", put(40, "parent"), "out of range"),
        ("8/births", put(99, "edit"), "out of range"),
        ("history/orders", put(40), "not a permutation"),
        ("history/size_counts", put(999), "do not add up"),
        ("data/train", put(160), "train rows do not exist"),
        ("data/X", put(np.nan), "must be finite"),
    ],
)
def test_altered_arrays_never_reach_a_kernel(saved, name, change, reason):
    with pytest.raises(ValueError, match=f"damaged: .*{reason}"):
        read(with_array(saved, name, change))


def test_a_missing_part_is_refused(saved):
    with pytest.raises(ValueError, match=r"damaged: .*data/y"):
        read(rewritten(saved, "data/y.npy", lambda part: None))


def test_a_replay_refuses_caps_that_the_trees_break(saved):
    def squeeze(manifest):
        first, second = manifest["changes"]
        tight = first | {"generation": 3, "settings": first["settings"] | {"max_size": 3}}
        manifest.update(changes=[first, tight, second], keyframes=[0, 8])

    with pytest.raises(ValueError, match="max_size"):
        read(with_manifest(saved, squeeze)).at(4)


@pytest.mark.parametrize(
    ("part", "limits"), [("data/X.npy", {"most_bytes": 10**6}), ("run.json", {})]
)
def test_unpacking_is_bounded(saved, monkeypatch, part, limits):
    monkeypatch.setattr(run_file, "MOST_MANIFEST_BYTES", 10**6)
    swollen = rewritten(saved, part, lambda old: old + b" " * 10**7)
    tracemalloc.start()
    try:
        with pytest.raises(ValueError, match=r"over the limit of 1\.0 MB"):
            read(swollen, **limits)
        assert tracemalloc.get_traced_memory()[1] < 10**6
    finally:
        tracemalloc.stop()


def test_a_run_that_could_not_be_read_back_is_not_saved(monkeypatch):
    monkeypatch.setattr(run_file, "MOST_MANIFEST_BYTES", 10**6)
    run = steered(6)
    run.notes["essay"] = "a" * 10**6
    with pytest.raises(ValueError, match="over the limit"):
        run.to_bytes()


def test_a_setting_left_out_has_a_fixed_meaning(saved):
    assert run_file.ABSENT_SETTINGS.keys() == asdict(Settings()).keys()
    run = read(with_manifest(saved, lambda manifest: settings_of(manifest).pop("mu")))
    assert run.changes[0].settings == replace(SETTINGS, mu=0.002)
