"""Every command that a client can send. Each becomes a mutation of the same name."""

from awen_core.campaign import campaigns, factions, notes, players, regions, undo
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
from awen_core.edge.listing import EDGE
from awen_core.exchange import ending_time, one_step
from awen_core.exchange.commands import assisting, opening, steps
from awen_core.injuries import corrections, curses, familiars
from awen_core.power_plays import adopting, editing, revealing
from awen_core.projects import environment, projects, rune_duels, starting
from awen_core.scenes import scene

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
    notes.CreateNote,
    notes.UpdateNote,
    notes.DeleteNote,
    undo.Undo,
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

PLAY: tuple[type[Command], ...] = (
    one_step.RollExchange,
    opening.DeclareExchange,
    opening.RespondToExchange,
    opening.TriggerSeries,
    opening.TriggerOathbreaking,
    steps.CallTraits,
    steps.StrikeCall,
    steps.UseGear,
    steps.TakeHelp,
    steps.GiveHelp,
    steps.ReadyHand,
    steps.RollDice,
    steps.Allocate,
    steps.CancelExchange,
    steps.RevealExchange,
    assisting.Assist,
    outfitting.HandOverGear,
    familiars.SetForm,
    curses.RecallFamiliar,
    corrections.PrepareInjury,
    corrections.ReleaseBinding,
    corrections.SetInjuries,
    corrections.PutOutOfPlay,
    corrections.BringBack,
    corrections.ClearTimers,
    environment.SetCondition,
    environment.RemoveCondition,
    starting.StartProject,
    starting.StartGearProject,
    starting.StartConditionProject,
    starting.StartSigil,
    projects.UpdateProject,
    projects.DeleteProject,
    rune_duels.StartRuneDuel,
    rune_duels.DeleteRuneDuel,
    scene.SetScene,
    ending_time.EndTime,
)

POWER_PLAYS: tuple[type[Command], ...] = (
    editing.CreatePowerPlay,
    editing.UpdatePowerPlay,
    editing.SetPowerPlayFaction,
    editing.SetPowerPlayVisitor,
    editing.RemoveFromPowerPlay,
    editing.DeletePowerPlay,
    adopting.AdoptPowerPlay,
    revealing.RevealPowerPlay,
    revealing.ConcealPowerPlay,
)

COMMANDS = (*ANY_GAME, *CREATION, *PLAY, *EDGE, *POWER_PLAYS)
