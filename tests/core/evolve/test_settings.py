from dataclasses import FrozenInstanceError

import numpy as np
import pytest

from core import Settings
from core.support.fields import specs

SPECS = specs(Settings)


@pytest.mark.parametrize("name", SPECS)
def test_an_invalid_setting_is_refused_by_name_with_its_range(name):
    spec, values = SPECS[name], [None, "nonsense", float("nan"), float("inf"), [], 10**400]
    kind, allowed = type(spec.default), "true or false"
    if kind is str:
        allowed = ", ".join(spec.choices)
    elif kind is not bool:
        allowed = f"from {spec.low} to {spec.high}"
        values += [True, spec.low - 1, spec.high + 1, [spec.high + 1]]
        values += [] if kind is float else [spec.low + 0.5]
    for value in values:
        with pytest.raises(ValueError, match=f"^{name} must be .*{allowed}, not "):
            Settings(**{name: value})


@pytest.mark.parametrize("name", SPECS)
def test_each_setting_has_help_and_survives_being_spelt(name):
    spec = SPECS[name]
    assert spec.label and spec.help.endswith(".")
    assert spec.parse(name, spec.spell(spec.default)) == spec.default


def test_settings_are_frozen_plain_values():
    settings = Settings(population=np.int64(50), mu=1, polynomials=[9, 2, 9])
    assert settings == Settings(population=50, mu=1.0, polynomials=(2, 9))
    assert (type(settings.population), type(settings.mu)) == (int, float)
    with pytest.raises(FrozenInstanceError):
        settings.mu = 0
