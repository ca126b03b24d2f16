NAMES = [
    "Bjørn",
    "Æsa",
    "Lily",
    "黎明",
    "老李",
    "シン",
    "ジンの弟",
    "रमा",
    "राम",
    "सीताराम",
    "Ёлка",
    "مُحَمَّد",
    "محمد علي",
    "דָּוִד",
]


def test_search_finds_what_was_meant_in_any_script(guide):
    for name in NAMES:
        guide.do("createFaction", name=name)
    wanted = {
        "Bjorn": ["Bjørn"],
        "Aesa": ["Æsa"],
        "BJØ": ["Bjørn"],
        "李": ["老李"],
        "明": ["黎明"],
        "ｼﾞﾝ": ["ジンの弟"],
        "राम": ["राम", "सीताराम"],
        "елка": ["Ёлка"],
        "li": ["Lily", "黎明", "老李"],
        "محمد": ["محمد علي", "مُحَمَّد"],
        "مُحَمَّد": ["مُحَمَّد", "محمد علي"],
        "דוד": ["דָּוִד"],
        "丽丽": [],
    }
    found = {
        text: guide.campaign(f'search(name: "{text}") {{ name }}')["search"] for text in wanted
    }
    assert {text: [each["name"] for each in hits] for text, hits in found.items()} == wanted
