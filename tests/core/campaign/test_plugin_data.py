"""What a draft hands on to the character that it becomes."""

from awen_core.campaign.plugin_commands import SetPluginData
from awen_core.campaign.plugin_data import PluginData, entity_by_key
from awen_core.campaign.undo import Undo
from awen_core.campaign.viewers import SPECTATOR
from awen_core.creation.drafts import DiscardDraft, UpdateDraft, WaiveRules
from awen_core.creation.finishing import FinishDraft
from awen_core.creation.table_rules import TableRule
from tests.support.creation import draft_of, further_traits, settle, seven_traits


def test_a_draft_hands_on_its_portrait_and_plugin_data_and_an_undo_hands_them_back(game):
    game.run(WaiveRules(rules=list(TableRule)))
    id = draft_of(game, "Jotunn")
    settle(game)
    seven_traits(game, id)
    further_traits(game, id)
    game.run(UpdateDraft(draft=id, portrait="https://example.com/heidrun.png"))
    game.run(SetPluginData(plugin="vtt", entity_id=id, key="7", visibility="everyone"))

    def seen():
        table = game.table(SPECTATOR)
        [entry] = (each.view(table) for each in table.visible(PluginData))
        return entity_by_key(table, "vtt", "7").kind, entry.entity_kind, entry.data

    assert game.run(FinishDraft(draft=id)).portrait == "https://example.com/heidrun.png"
    game.run(SetPluginData(plugin="vtt", entity_id=id, data={"token": 1}))
    assert seen() == ("character", "character", {"token": 1})
    game.run(Undo(revision=game.revision))
    assert seen() == ("draft", "draft", {"token": 1})
    game.run(DiscardDraft(draft=id))
    assert game.all(PluginData) == []
