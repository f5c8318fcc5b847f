from hf_hybrid.cli.terminal import escape_control_characters


def test_control_characters_are_escaped():
    assert escape_control_characters("café 👍\x1b[2J\n\u202e") == "café 👍\\x1b[2J\\n\\u202e"
