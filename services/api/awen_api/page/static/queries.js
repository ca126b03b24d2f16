// What the page reads. The service leaves out whatever the viewer may not see.

export const RULESET = "{ campaign { ruleset } }";

export const TABLE = `
  query ($awen: Boolean!) {
    me { name role player readOnly }
    campaign {
      id revision name premise ruleset
      startingSite { region marker }
      players { id name }
      characters {
        id name player threat threatHidden hidden wealth
        traits { name rating applies }
        gear { id name effect durability rating }
        injuries { name ratings healable }
        outOfPlay { span }
        setAside { faces }
      }
      drafts { id name player }
      regions { id name terrain cultures { culture } sites { marker name } }
      factions { id }
      powerPlays { id title }
      edgeCharacters { id name player }
      homebrew @include(if: $awen) { revision }
      conditions { id name rating }
      scene @include(if: $awen) { name present acted round day dueSeries { character family } }
      exchanges(last: 12) { nodes { ...Exchange } }
      openExchanges {
        ...Exchange
        obstacle
        odds { win mean }
        warnings { text }
        room { family count ratings spread completesSeries }
        turns { side controlled may available { name rating source } }
      }
    }
  }
  fragment Exchange on Exchange {
    id revision stage hidden winner successes account
    pairs { verdict }
    actor { ...Hand }
    opposition { ...Hand }
  }
  fragment Hand on Hand {
    name character family concealed threat action ready dice faces
    stakes { outcome injury { name } stakedProject { allowsWealth } }
    calls { name rating source }
    place { source amount gear }
    boost { source amount gear }
    help { name }
  }`;

export const CATALOG = `
  fragment Catalog on Catalog {
    kiths { name description applies boon }
    cultures { name description applies kith terrains }
    affinities { name description applies boon }
    praxes { name description applies affinity }
    vocations { name description applies category }
    boons { name description applies }
    injuries { name description applies type special }
    threats { name dice }
    gearPrices { effect durability costs }
  }`;
