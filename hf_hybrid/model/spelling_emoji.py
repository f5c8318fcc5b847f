"""Text descriptions of emoji, for tokenizers whose vocabulary lacks them."""

import re
import unicodedata
from collections.abc import Container, Iterator, Mapping
from functools import cache

_VERSION_1_EMOJI_BY_WORD = {
    "happy": "😀😃😄😁😊☺🙂😺😸😇🤗😌",
    "funny": "😂🤣😆😹",
    "playful": "😉😜😝😛🤪",
    "love": "😍🥰😘😗😙😚😻❤♥❣💕💖💗💓💞💘💝💟💙💚💛💜🧡🤍🤎🖤🩷🫶💋💑💏💌",
    "amazing": "🤩🔥🤯",
    "cool": "😎🤘🤙",
    "delicious": "😋🤤",
    "celebrate": "🥳🎉🎊🎈🍾🥂🍻🎆",
    "good": "👍✅✔☑🆗",
    "perfect": "👌💯",
    "well done": "👏",
    "hooray": "🙌💃🕺",
    "thanks": "🙏",
    "strong": "💪",
    "peace": "✌☮🕊",
    "friendly": "🤝🫂",
    "hopeful": "🤞🍀",
    "wonderful": "✨🌟⭐💫🌈",
    "winner": "🏆🥇🏅👑",
    "lovely": "🌹🌸🌺🌷🌻🌼💐",
    "cheerful": "☀🌞",
    "precious": "💎",
    "touched": "🥹",
    "sad": "😢😥😿☹🙁😔😞😓🥀",
    "crying": "😭",
    "heartbroken": "💔",
    "worried": "😟😰😧😦",
    "scared": "😨😱🙀",
    "confused": "😕🫤",
    "frustrated": "😣😖😫😩😤🤦",
    "angry": "😠😡👿😾💢🗯",
    "furious": "🤬🖕",
    "annoyed": "😒🙄😑",
    "unimpressed": "😐",
    "awkward": "😬😅",
    "embarrassed": "😳🙈",
    "disgusting": "🤢🤮",
    "sick": "😷🤒🤧",
    "hurt": "🤕",
    "dizzy": "😵🥴",
    "boring": "🥱😴💤",
    "tired": "😪",
    "bad": "👎",
    "crap": "💩",
    "garbage": "🗑🚮",
    "ridiculous": "🤡",
    "liar": "🤥",
    "wrong": "❌✖❎🚫⛔",
    "warning": "⚠",
    "surprised": "😮😯😲",
    "doubtful": "🤔🤨🧐",
    "smug": "😏",
    "pleading": "🥺",
    "whatever": "🤷",
    "mischievous": "😈",
    "giggle": "🤭",
}

# These occur in both praise and complaints, so their descriptions have no polar word: the context decides.
_AMBIGUOUS_EMOJI = """
😂 streaming eyes, 🤣 rolling face, 😹 streaming cat, 😆 squinting face, 😅 sweat face, 😭 flooded face,
🥲 one drop face, 🙂 slight face, 🙃 upside down face, 😉 wink, 😏 side face, 😌 closed eyes, 😇 halo, 😜 wink tongue,
😝 squinting tongue, 😛 tongue face, 🤪 tilted face, 😬 teeth face, 😳 flushed face, 🥺 big eyes, 🥹 wet eyes,
😱 hands on cheeks, 🤯 head cloud, 😮 open mouth, 😯 round mouth, 😲 wide mouth, 😩 wailing mouth, 😈 horns face,
🤭 covered mouth, 🤔 thinking, 😶 blank face, 🙈 monkey eyes, 🙉 monkey ears, 🙊 monkey mouth, 💀 skull, 🔥 flame,
💥 burst, 💣 fuse, 💯 hundred, ✨ glitter, 💫 swirl, ⭐ star, 🌟 yellow star, 🙏 folded hands, 👏 two hands,
👌 finger ring, ✌ two fingers, 🤞 crossed fingers, 💪 biceps, 🤷 shrug, ✅ check box, ✔ check, ☑ ballot check,
🆗 letter button, 🆓 word button, 🖤 black heart, 🙅 crossed arms, 🙆 raised arms, 🙋 raised hand person, 🫩 eye bags
"""
# These have a polar word, so that a model which has seen no emoji in training can use them.
_POLAR_EMOJI = """
😀 happy grin, 😃 happy face, 😄 happy smile, 😁 happy beam, 😊 happy blush, ☺ warm smile, 😺 happy cat,
😸 smiling cat, 🤗 happy hug, 😍 love eyes, 🥰 loving face, 😘 love kiss, 😗 kiss face, 😙 smiling kiss,
😚 sweet kiss, 😻 love cat, ❤ love heart, ♥ love suit, ❣ love exclamation, 💕 love hearts, 💖 sparkling love,
💗 growing love, 💓 beating love, 💞 revolving love, 💘 love arrow, 💝 love gift, 💟 love decoration, 💙 blue love,
💚 green love, 💛 yellow love, 💜 purple love, 🧡 orange love, 🤍 white love, 🤎 brown love, 🩷 pink love,
🩵 light blue love, 🩶 grey love, 🫶 love hands, 🤩 amazed face, 😎 cool face, 😋 delicious, 🥳 celebrating face,
🎉 celebration, 🎊 celebration confetti, 🙌 hooray, 👍 good thumbs up, 👎 bad thumbs down, 😢 sad tear, 😥 sad sweat,
😿 sad cat, ☹ sad frown, 🙁 sad face, 😔 sad and pensive, 😞 disappointed, 😓 unhappy sweat, 💔 heartbroken,
😟 worried, 😰 anxious, 😧 anguished, 😦 dismayed, 😨 scared, 😕 confused, 🫤 doubtful, 😣 struggling, 😖 upset,
😫 exhausted, 😤 frustrated, 🤦 frustrated facepalm, 😠 angry, 😡 very angry, 👿 angry devil, 😾 angry cat, 💢 anger,
🤬 furious, 🖕 rude finger, 😒 annoyed, 🙄 annoyed eye roll, 😑 unimpressed, 🤢 disgusted, 🤮 disgusting vomit,
🥱 bored yawn, 💩 awful poop, 🗑 garbage, 🚮 garbage bin, 🤡 ridiculous clown, 🤥 liar, ❌ wrong
"""
# The emoji code points of Unicode 15.0. Python 3.12 has a name for each, so the result is the same on later versions.
_CODE_POINT_RANGES = """
231a-231b 2328 23cf 23e9-23f3 23f8-23fa 25aa-25ab 25b6 25c0 25fb-25fe 2600-2604 260e 2611 2614-2615 2618 261d 2620
2622-2623 2626 262a 262e-262f 2638-263a 2640 2642 2648-2653 265f-2660 2663 2665-2666 2668 267b 267e-267f 2692-2697 2699
269b-269c 26a0-26a1 26a7 26aa-26ab 26b0-26b1 26bd-26be 26c4-26c5 26c8 26ce-26cf 26d1 26d3-26d4 26e9-26ea 26f0-26f5
26f7-26fa 26fd 2702 2705 2708-270d 270f 2712 2714 2716 271d 2721 2728 2733-2734 2744 2747 274c 274e 2753-2755 2757
2763-2764 2795-2797 27a1 27b0 27bf 2934-2935 2b05-2b07 2b1b-2b1c 2b50 2b55 1f004 1f0cf 1f18e 1f191-1f19a 1f1e6-1f1ff
1f300-1f321 1f324-1f393 1f396-1f397 1f399-1f39b 1f39e-1f3f0 1f3f3-1f3f5 1f3f7-1f4fd 1f4ff-1f53d 1f549-1f54e 1f550-1f567
1f56f-1f570 1f573-1f57a 1f587 1f58a-1f58d 1f590 1f595-1f596 1f5a4-1f5a5 1f5a8 1f5b1-1f5b2 1f5bc 1f5c2-1f5c4 1f5d1-1f5d3
1f5dc-1f5de 1f5e1 1f5e3 1f5e8 1f5ef 1f5f3 1f5fa-1f64f 1f680-1f6c5 1f6cb-1f6d2 1f6d5-1f6d7 1f6dc-1f6e5 1f6e9 1f6eb-1f6ec
1f6f0 1f6f3-1f6fc 1f7e0-1f7eb 1f7f0 1f90c-1f93a 1f93c-1f945 1f947-1f9ff 1fa70-1fa7c 1fa80-1fa88 1fa90-1fabd 1fabf-1fac5
1face-1fadb 1fae0-1fae8 1faf0-1faf8
"""
_NAME_FILLER = re.compile(r"^(?:(?:black|white|heavy|large|medium) )+| (?:sign|symbol)$")
_SKIN_TONES = "🏻🏼🏽🏾🏿"
# A WordPiece vocabulary without one of these maps the whole word to its unknown token: "1️⃣", "donâ€™t".
_IGNORED_CHARACTERS = f"\ufe0f\u20e3™{_SKIN_TONES}"
_MODIFIERS = f"♀♂{_IGNORED_CHARACTERS}"
_FLAG_LETTERS = "".join(map(chr, range(0x1F1E6, 0x1F200)))
_STARS = "⭐🌟"


@cache
def get_emoji_descriptions(version: int) -> Mapping[str, str]:
    """Get the text that stands for each emoji.

    Args:
        version (`int`): The `preprocessing_version` of the model.

    Returns:
        `Mapping[str, str]`: The description of each code point. That of a modifier, such as a skin tone, is empty.
    """
    if version == 1:
        return {emoji: word for word, group in _VERSION_1_EMOJI_BY_WORD.items() for emoji in group}
    descriptions = {}
    for code_point_range in _CODE_POINT_RANGES.split():
        bounds = [int(bound, 16) for bound in code_point_range.split("-")]
        for emoji in map(chr, range(bounds[0], bounds[-1] + 1)):
            descriptions[emoji] = _NAME_FILLER.sub("", unicodedata.name(emoji).lower())
    descriptions |= re.findall(r"(\S) ([a-z ]+)", _AMBIGUOUS_EMOJI + _POLAR_EMOJI)
    # All flags have one description, so that a nationality cannot change a prediction.
    return descriptions | dict.fromkeys(_FLAG_LETTERS, "flag") | dict.fromkeys(_IGNORED_CHARACTERS, "")


def describe_emoji(text: str, known: Container[str], version: int) -> Iterator[tuple[int, int, str]]:
    """Find the runs of one emoji that the tokenizer cannot represent, and describe each.

    Args:
        text (`str`): Text as written, or as decoded by a tokenizer.
        known (`Container[str]`): The emoji to leave unchanged.
        version (`int`): The `preprocessing_version` of the model.

    Yields:
        `tuple[int, int, str]`: The start, end and replacement of each run.
    """
    if text.isascii():
        return
    previous_end = None
    for match in _compile_run_pattern(version).finditer(text):
        if match[1] not in known:
            start, end = match.span()
            prefix = " " if start != previous_end and text[start - 1 : start].strip() else ""
            suffix = " " if text[end : end + 1].strip() else ""
            yield start, end, prefix + _describe_run(match[1], match[0].count(match[1]), version) + suffix
            previous_end = end


def _describe_run(emoji: str, count: int, version: int) -> str:
    description = get_emoji_descriptions(version)[emoji]
    if version == 1 or not description:
        return description
    # The parentheses distinguish an emoji from a word, and end the scope of a preceding negator.
    return f"({count} {description}s)" if emoji in _STARS and count > 1 else f"({description})"


@cache
def _compile_run_pattern(version: int) -> re.Pattern[str]:
    emoji = f"([{''.join(get_emoji_descriptions(version))}])"
    if version == 1:
        return re.compile(rf"{emoji}(?:\1|[\ufe0f{_SKIN_TONES}]|\u200d[♀♂])*")
    # A WordPiece decoder puts a space between two emoji. The lookahead rejects most characters with one comparison.
    flag_prefix = f"(?:[{_FLAG_LETTERS}] ?(?=[{_FLAG_LETTERS}]))*"
    return re.compile(rf"(?=[^\x00-\u20e2]){flag_prefix}{emoji}(?:[ \u200d]?(?:\1|[{_MODIFIERS}]))*\u200d?")
