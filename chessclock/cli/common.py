"""What the commands share: their typer set-up, options and output."""

import os
import re
import sys
from collections.abc import Iterable
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import typer
from typer.core import TyperCommand, TyperGroup

from chessclock.core.errors import SettingsError
from chessclock.settings.catalog import Catalog
from chessclock.settings.config import Config, find_config, load_config
from chessclock.settings.models import Choices
from chessclock.settings.validation import M, validate
from chessclock.terminal.look import look_for


class Surroundings(NamedTuple):
    config: Config
    catalog: Catalog

    @classmethod
    def load(
        cls, config_file: Path | None, preset_file: Path | None = None, plain: bool = False
    ) -> "Surroundings":
        path = find_config(config_file)
        config = load_config(path)
        if plain:
            display = config.display.model_copy(update={"plain": True})
            config = config.model_copy(update={"display": display})
        return cls(config, Catalog(config.presets, path, preset_file))


class ControlCommand(TyperCommand):
    """Takes `-5+3` for a control that is negative, not for an unknown option."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        options = [p for p in self.params if not getattr(p, "is_flag", True)]
        takes_value = {name for option in options for name in option.opts}
        marked = [
            "−" + word[1:] if re.match(r"-[\d.]", word) and before not in takes_value else word
            for before, word in zip(["", *args], args, strict=False)
        ]
        return super().parse_args(ctx, marked)


class ListByDefault(TyperGroup):
    """`results FILE` means `results list FILE`."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        first = args[0] if args else ""
        is_misspelt_command = first.isalpha() and not Path(first).exists()
        is_for_list = first not in (*self.commands, "--help", "-h") and not is_misspelt_command
        if is_for_list and (args or not ctx.resilient_parsing):
            args = ["list", *args]
        return super().parse_args(ctx, args)


def new_app(completion: bool = False, **more: Any) -> typer.Typer:
    return typer.Typer(
        add_completion=completion,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["--help", "-h"]},
        **more,
    )


def preset_names(incomplete: str) -> list[str]:
    try:
        names = Surroundings.load(None).catalog.visible
    except SettingsError:
        return []
    return [name for name in names if name.startswith(incomplete.lower())]


def from_options(model: type[M], **options: object) -> M:
    """Validate the options that were given."""
    flags = {"black_control": "--black-time: ", "control": ""}

    def name_place(place: tuple[str | int, ...]) -> str:
        key = str(place[0]) if place else "control"
        return flags.get(key, f"--{key.replace('_', '-')}: ")

    return validate(model, {k: v for k, v in options.items() if v is not None}, name_place)


def joined(words: list[str] | None) -> str | None:
    return " ".join(words).replace("−", "-") if words else None


def require_extra(extra: str, module: str) -> None:
    if find_spec(module) is None:
        raise SettingsError(
            f'this needs the "{extra}" extra. Install it from the project\'s folder with: '
            f'pip install ".[{extra}]"'
        )


def say(lines: Iterable[str], error: bool = False) -> None:
    text = look_for().text("".join(f"{line}\n" for line in lines))
    stream = sys.stderr if error else sys.stdout
    stream.write(text)
    stream.flush()


def write_bytes(data: bytes) -> None:
    """For files on standard output, which are UTF-8 whatever the terminal is."""
    sys.stdout.buffer.write(data)
    sys.stdout.buffer.flush()


def shell_word(path: Path) -> str:
    text = str(path)
    if re.fullmatch(r"[\w./:\\-]+", text):
        return text
    return f'"{text}"' if os.name == "nt" else "'" + text.replace("'", "'\\''") + "'"


def text_option(metavar: str, text: str, *names: str, **more: Any) -> Any:
    return typer.Option(*names, metavar=metavar, help=text, show_default=False, **more)


NO_CHOICES = Choices.model_construct()
ControlWords = Annotated[list[str] | None, typer.Argument(metavar="CONTROL", show_default=False)]
ConfigFile = Annotated[Path | None, text_option("FILE", "Use this config file.", "--config")]
PresetFile = Annotated[
    Path | None, text_option("FILE", "Also know the presets in this file.", "--preset-file")
]
BlackTime = Annotated[str | None, text_option("CONTROL", "Black's control, for time odds.")]
RulesName = Annotated[str | None, text_option("SET", "casual, fide or uschess.")]
OnFlagName = Annotated[str | None, text_option("WHAT", "stop, continue or pass.")]
Plain = Annotated[bool, typer.Option("--plain", help="One line per event.")]
Force = Annotated[bool, typer.Option("--force", help="Replace what is there.")]
