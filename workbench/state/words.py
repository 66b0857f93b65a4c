"""Phrases that several pages share."""

from core.settings import Settings, differing


def sentence(error: ValueError) -> str:
    text = str(error).removesuffix(".")
    return f"{text[:1].upper() if text[:1].isascii() else text[:1]}{text[1:]}."


def differences(a: Settings, b: Settings, joint: str) -> list[str]:
    return [
        f"{spec.label} {spec.spell(getattr(a, name))} {joint} {spec.spell(getattr(b, name))}"
        for name, spec in differing(a, b).items()
    ]
