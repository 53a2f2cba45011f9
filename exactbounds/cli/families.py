"""List the catalogue of families, with parameters, domains, descriptions and sources.

Every family also takes layers=n, which keeps the algorithms with at most n errors more than
the best. With numbers for its parameters, a family tells its size.

Examples:
  exactbounds families
  exactbounds families unimodal-net L=1000 m=50 D=10 h=20
"""

from argparse import ArgumentParser, Namespace

from exactbounds.cli.arguments import split_words
from exactbounds.cli.outcome import Outcome
from exactbounds.errors import InputError
from exactbounds.families.catalogue import CATALOGUE, catalogue_name, family
from exactbounds.printing.decimals import number_text, short_fraction


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("words", nargs="*", metavar="FAMILY NAME=VALUE", help="show only this one")


def run(args: Namespace) -> Outcome:
    name, settings = split_words(args.words)
    if settings and name is None:
        raise InputError("name the family that these parameters belong to")
    records = [_record(each) for each in ([catalogue_name(name)] if name else CATALOGUE)]
    text = "\n\n".join(map(_text, records))
    if name and settings:
        size = family(name, **settings).size
        records[0]["size"] = number_text(size)
        text += f"\n  {'algorithms':<12}{short_fraction(size)}"
    return Outcome(text, {"families": records})


def _record(name: str) -> dict[str, object]:
    entry = CATALOGUE[name]
    return {
        "name": name,
        "summary": entry.summary,
        "parameters": list(entry.description.parameters),
        "defaults": dict(entry.defaults),
        "domain": list(map(str, entry.description.conditions)),
        "blocks": entry.blocks,
        "where": entry.where,
        "source": entry.source,
    }


def _text(record: dict[str, object]) -> str:
    entry = CATALOGUE[str(record["name"])]
    defaults = {name: f"{name} = {value}" for name, value in entry.defaults.items()}
    facts = {
        "parameters": ", ".join(defaults.get(p, p) for p in entry.description.parameters),
        "domain": ", ".join(map(str, entry.description.conditions)),
        "blocks": entry.blocks,
        "where": entry.where,
        "source": entry.source,
    }
    lines = (f"  {key:<12}{value}" for key, value in facts.items() if value)
    return "\n".join([f"{record['name']}: {entry.summary}", *lines])
