from argparse import ArgumentParser

import pytest

from hf_hybrid.cli.options import add_read_arguments, get_read_options


def parse_options(arguments, **settings):
    parser = ArgumentParser()
    add_read_arguments(parser, **settings)
    return get_read_options(parser.parse_args(arguments))


def test_only_explicit_flags_become_options():
    arguments = ["--no-header", "--text-column", "0", "--label-column", "", "--map-labels", "1=low,3=", "5=high"]
    assert parse_options([*arguments, "--map-labels=-1="]) == {
        "no_header": True,
        "text_column": "0",
        "label_column": "",
        "map_labels": {"1": "low", "3": "", "5": "high", "-1": ""},
    }


def test_a_command_without_label_flags_reads_no_labels():
    assert parse_options([], labels=False) == {"read_labels": False}


def test_a_mapping_without_an_equals_sign_is_rejected(capsys):
    with pytest.raises(SystemExit):
        parse_options(["--map-labels", "neutral"])
    assert "expected OLD=NEW, not 'neutral'" in capsys.readouterr().err
