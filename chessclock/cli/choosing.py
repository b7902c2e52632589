"""Finds out which preset or control is to be played, asking if need be."""

from pathlib import Path

from chessclock.cli.common import Surroundings
from chessclock.core.errors import SettingsError
from chessclock.settings import wording
from chessclock.settings.catalog import FILE, Listing, is_file_name, listings_in
from chessclock.settings.files import names_a_file
from chessclock.settings.models import Choices, Preset
from chessclock.settings.notation import parse_control
from chessclock.settings.recent import recent
from chessclock.terminal.picker import Option, Picker

Choice = tuple[str, Preset | None]  # the name is empty where only a control was chosen


def choose(given: Choices, around: Surroundings) -> Choice:
    defaults = around.config.defaults
    if given.preset:
        return _named(given.preset, around)
    if from_file := [each for each in around.catalog.listings if each.origin == FILE]:
        return _one_of(from_file, around)
    if defaults.preset:
        return _named(defaults.preset, around)
    return ("", None) if defaults.control else _any(around)


def _named(name: str, around: Surroundings) -> Choice:
    if is_file_name(name):
        return _one_of(listings_in(Path(name).expanduser()), around)
    try:
        return around.catalog.find(name)[:2]
    except SettingsError:
        if names_a_file(name):
            return _one_of(listings_in(Path(name)), around)
        raise


def _one_of(listings: list[Listing], around: Surroundings) -> Choice:
    if len(listings) == 1:
        return listings[0][:2]
    picker = Picker("Preset", [_option(*listing[:2]) for listing in listings])
    advice = (
        f"{listings[0].path} holds several presets; name one with --preset-file FILE --preset NAME:"
    )
    return picker.run(around.config.display, around.config.keys, advice)


def _any(around: Surroundings) -> Choice:
    options = {name: _option(name, each.preset) for name, each in around.catalog.visible.items()}
    lately = [options.pop(choice, None) or _typed_control(choice) for choice in recent()]
    picker = Picker("Preset or control", [*filter(None, lately), *options.values()], _typed_control)
    advice = "with no terminal to choose in, give a control such as 5+3, or --preset and one of:"
    return picker.run(around.config.display, around.config.keys, advice)


def _typed_control(text: str) -> Option[Choice] | None:
    try:
        return _option("", Preset(control=parse_control(text)))
    except SettingsError:
        return None


def _option(name: str, preset: Preset) -> Option[Choice]:
    terms = preset.terms
    short, words = wording.short_form(terms), wording.long_form(terms)
    rules = wording.rules_label(preset.rules, terms) if "rules" in preset.given() else ""
    detail = ". ".join(filter(None, (preset.description, f"{short}: {words}", rules)))
    return Option(name or short, words, f"{detail}.", (name, preset))
