"""The help pages, as a newcomer reads them."""

import re
import shlex

import pytest

from standout.cli import COMMANDS, app, main
from tests.folders import in_new_process


def test_the_first_page_says_what_each_command_does():
    page = in_new_process("--help").stdout.decode()
    for name in COMMANDS:
        assert re.search(rf"\s{name} +[A-Z]\S+ \w+", page), name


@pytest.mark.parametrize("name", COMMANDS)
def test_each_option_is_explained_and_each_example_parses(name, capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "300")
    assert main([name, "--help"]) == 0
    page = capsys.readouterr().out
    for line in page.splitlines():
        if re.match(r"\W+--\w", line):
            assert re.search(r"  \S.* \w+ ", line.partition("--")[2]), line
    for example in re.findall(rf"^(?!Usage)[\w ]+: standout ({name} [^>\n]*)", page, re.M):
        app.parse_args(shlex.split(example), exit_on_error=False)


def test_an_output_without_its_flag_is_explained(capsys):
    assert main(["cutout", "in.jpg", "out.png"]) == 2
    assert "cutout needs -o" in capsys.readouterr().err
