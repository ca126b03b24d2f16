"""Every command that a client can send. Each becomes a mutation of the same name."""

from awen_core.campaign import campaigns, factions, players, regions
from awen_core.campaign.commands import Command
from awen_core.catalog import homebrew
from awen_core.characters import outfitting
from awen_core.creation import (
    affinities,
    characters,
    drafts,
    finishing,
    groups,
    kith_and_culture,
    questions,
    random_characters,
    random_world,
    ratings,
    ties,
    vocations,
    world_map,
)
from awen_core.exchange import exchanges

ANY_GAME: tuple[type[Command], ...] = (
    campaigns.UpdateCampaign,
    campaigns.SetStartingSite,
    players.AddPlayer,
    players.RemovePlayer,
    regions.CreateRegion,
    regions.UpdateRegion,
    regions.UpdateSite,
    regions.DeleteRegion,
    factions.CreateFaction,
    factions.UpdateFaction,
    factions.DeleteFaction,
)

CREATION: tuple[type[Command], ...] = (
    world_map.DrawMap,
    world_map.PlaceCulture,
    world_map.RemoveCulture,
    world_map.PlacePraxisHub,
    world_map.RemovePraxisHub,
    drafts.StartDraft,
    drafts.UpdateDraft,
    drafts.DiscardDraft,
    drafts.WaiveRules,
    drafts.WaiveRulesForDraft,
    kith_and_culture.ChooseKith,
    kith_and_culture.ChooseAncestralCulture,
    kith_and_culture.ChooseHomeCulture,
    affinities.ChooseAffinities,
    affinities.ChoosePraxis,
    vocations.ChooseCareer,
    vocations.AddFurtherTrait,
    vocations.RemoveFurtherTrait,
    ratings.PlaceTrait,
    ratings.SwapTraits,
    ratings.DescribeTrait,
    finishing.FinishDraft,
    questions.AnswerQuestion,
    ties.CreateTie,
    ties.RevealTie,
    ties.DeleteTie,
    groups.UpdateGroup,
    groups.DeleteGroup,
    characters.CreateCharacter,
    characters.CreateOpponent,
    characters.UpdateCharacter,
    characters.AssignCharacter,
    characters.DeleteCharacter,
    random_characters.CreateRandomCharacter,
    random_world.CreateRandomWorld,
    outfitting.BuyGear,
    outfitting.GrantGear,
    outfitting.RemoveGear,
    outfitting.AdjustWealth,
    homebrew.AddHomebrew,
    homebrew.RemoveHomebrew,
    homebrew.SwitchEntry,
)

PLAY: tuple[type[Command], ...] = (exchanges.RollExchange,)

COMMANDS = (*ANY_GAME, *CREATION, *PLAY)
