//! A test harness that runs a game in one world, on a virtual clock and without sockets.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use serde::Serialize;
use serde_json::Value;
use throng_share::protocol::{CharacterId, EntityId, Looks, MoveCommand, Notification};
use throng_share::units::TICK_MS;
use throng_share::{Navigator, Point, Time};

use crate::config::Config;
use crate::maps::{FilePosition, Map, Maps};
use crate::world::{
    ChatRequest, CommandKind, Game, Handle, Id, SpawnTarget, World, WorldCommand, WorldEvent,
};

const NOT_A_PLAYER: &str = "player is not in the map: it has left, or is not a player's id";

/// Tests a game. Each action takes one tick, the same actions always give the same result, and a panic in a
/// hook fails the test.
pub struct Playtest {
    world: World,
    navigator: Navigator,
    now: Time,
    /// Indexed by character id. An entry remains after the player leaves, as it would in the store.
    characters: Vec<PlaytestCharacter>,
    character_ids: BTreeMap<EntityId, CharacterId>,
}

#[derive(Default)]
struct PlaytestCharacter {
    name: Arc<str>,
    saved_position: Option<FilePosition>,
    data: Option<Arc<str>>,
    epoch: u32,
    messages: Vec<(String, Value)>,
    chat_log: Vec<String>,
}

impl Playtest {
    /// Starts `game` in the built-in town.
    pub fn in_town(game: impl Game + 'static) -> Playtest {
        Playtest::new(Maps::load_town().into_start_map(), Box::new(game))
    }

    /// Starts `game` in the Tiled map `file`. Panics if the map does not load.
    pub fn in_map(file: impl AsRef<Path>, game: impl Game + 'static) -> Playtest {
        let maps = Maps::load_unconfined(file).unwrap_or_else(|error| panic!("{error}"));
        Playtest::new(maps.into_start_map(), Box::new(game))
    }

    fn new(map: Map, game: Box<dyn Game>) -> Playtest {
        let mut playtest = Playtest {
            navigator: Navigator::new(map.terrain.clone()),
            world: World::new(Arc::new(map), Config::default().view_cap as usize, 0).with_game(game),
            now: Time(0),
            characters: Vec::new(),
            character_ids: BTreeMap::new(),
        };
        playtest.run_tick(Vec::new());
        playtest
    }

    /// Returns the handle that hooks receive, to inspect or set up the world.
    pub fn world(&mut self) -> Handle<'_> {
        self.world.game_handle()
    }

    /// Adds a player. A `name` that has joined before resumes with its saved position and data.
    /// Panics if that player is already in the map.
    pub fn join(&mut self, name: &str) -> Id {
        let index =
            self.characters.iter().position(|character| *character.name == *name).unwrap_or_else(|| {
                self.characters.push(PlaytestCharacter { name: name.into(), ..PlaytestCharacter::default() });
                self.characters.len() - 1
            });
        let character = CharacterId(index as i64);
        assert!(self.world.find_player(character).is_none(), "player {name:?} has already joined");
        let saved = &self.characters[index];
        let kind = CommandKind::Join {
            name: name.into(),
            looks: Looks::default(),
            epoch: saved.epoch,
            spawn_target: saved.saved_position.map_or(SpawnTarget::Named(None), SpawnTarget::SavedPosition),
            data: saved.data.clone(),
        };
        self.run_tick(vec![WorldCommand { character, kind }]);
        self.world.find_player(character).expect("the player is in the map after its Join command")
    }

    /// Removes `player`, as a disconnect does.
    pub fn leave(&mut self, player: Id) {
        self.run_command(player, CommandKind::Leave);
    }

    /// Starts a walk to `goal`, as a click on that position does.
    pub fn walk(&mut self, player: Id, goal: Point) {
        let origin = self.world().position(player).expect(NOT_A_PLAYER);
        let epoch = self.character_mut(player).epoch;
        let waypoints = self.navigator.find_path(origin, goal);
        let command = MoveCommand { epoch, sequence: 0, time: self.now, waypoints };
        self.run_command(player, CommandKind::Move { command, received: self.now });
    }

    /// Sends the chat message `text` from `player`.
    pub fn say(&mut self, player: Id, text: &str) {
        self.run_command(
            player,
            CommandKind::Say(ChatRequest { text: text.into(), sequence: 0, origin: None }),
        );
    }

    /// Clicks `target`, which must be in the view of `player`. An entity enters a view up to 0.2 s after it comes
    /// into range.
    pub fn click(&mut self, player: Id, target: Id) {
        self.run_command(player, CommandKind::Click(target.entity_id()));
    }

    /// Sends a custom message, as `throng.send(kind, data)` in the page of `player` does.
    pub fn send(&mut self, player: Id, kind: &str, data: impl Serialize) {
        let data = serde_json::to_string(&data).expect("data must be serializable as JSON");
        self.run_command(player, CommandKind::Message { kind: kind.into(), data });
    }

    /// Advances the virtual clock by `seconds`, rounded up to whole ticks. It does not sleep.
    pub fn wait(&mut self, seconds: f64) {
        for _ in 0..(seconds * 1000.0 / TICK_MS as f64).ceil() as u64 {
            self.run_tick(Vec::new());
        }
    }

    /// Returns the kind and data of each custom message that `player` has received since the last call.
    pub fn messages(&mut self, player: Id) -> Vec<(String, Value)> {
        std::mem::take(&mut self.character_mut(player).messages)
    }

    /// Returns the text of each chat or system message that `player` has received since the last call.
    pub fn log(&mut self, player: Id) -> Vec<String> {
        std::mem::take(&mut self.character_mut(player).chat_log)
    }

    fn character_mut(&mut self, player: Id) -> &mut PlaytestCharacter {
        &mut self.characters[self.character_ids[&player.entity_id()].0 as usize]
    }

    fn run_command(&mut self, player: Id, kind: CommandKind) {
        assert!(self.world().is_player(player), "{NOT_A_PLAYER}");
        self.run_tick(vec![WorldCommand { character: self.character_ids[&player.entity_id()], kind }]);
    }

    fn run_tick(&mut self, commands: Vec<WorldCommand>) {
        self.now = self.now + TICK_MS;
        for event in self.world.step(self.now, commands) {
            match event {
                WorldEvent::Joined { character, id } => {
                    self.character_ids.insert(id, character);
                }
                WorldEvent::SaveData { character, data } => self.characters[character.0 as usize].data = data,
                WorldEvent::Left { character, position, .. } => {
                    self.characters[character.0 as usize].saved_position = Some(position);
                }
                WorldEvent::Notify(recipients, notification) => {
                    for recipient in recipients.iter() {
                        let character = self.character_ids[&recipient];
                        self.characters[character.0 as usize].handle_notification(&notification);
                    }
                }
                WorldEvent::HookPanicked(message) => panic!("{message}"),
                WorldEvent::Flush(_) | WorldEvent::SavePosition { .. } | WorldEvent::Undelivered(_) => {}
            }
        }
    }
}

impl PlaytestCharacter {
    fn handle_notification(&mut self, notification: &Notification) {
        match notification {
            Notification::ForceMove { epoch, .. } => self.epoch = *epoch,
            Notification::Chat { text, .. }
            | Notification::ZoneChat { text, .. }
            | Notification::SystemMessage { text } => {
                self.chat_log.push(text.to_string());
            }
            Notification::Message { kind, data } => {
                let data = serde_json::from_str(data).expect("the world serialized data as JSON");
                self.messages.push((kind.to_string(), data));
            }
            _ => {}
        }
    }
}
