//! The options that commands share.

use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum};
use encoding_rs::Encoding;

use super::console::Console;
use super::exit::Failure;
use super::option_values;
use crate::chess::notation::Language;
use crate::chess::rules::{History, Position, Rules};
use crate::formats::import::NamedColumn;
use crate::query::{
    Computed, Condition, Effect, Field, Lines, Material, Players, PlyChoice, Ranges, Search, Searches, Selection,
    Sought, Theme,
};
use crate::runtime::io::{Framing, Shard};

#[derive(Debug, Clone, Default, Args)]
pub(super) struct GameArgs {
    /// Files or folders of PGN, EPD, Parquet, CSV or JSON, plain or compressed [default: standard input]
    #[arg(id = "source", value_name = "FILE", help_heading = None)]
    pub files: Vec<PathBuf>,

    #[command(flatten)]
    pub selection: SelectionArgs,

    #[command(flatten)]
    pub text: TextArgs,

    #[command(flatten)]
    pub input: InputArgs,
}

/// Describes the input of a command that takes a typed position as well as files.
pub(super) fn or_fen(source: clap::Arg) -> clap::Arg {
    source.value_name("FEN|FILE").help("A FEN, startpos, or files of games or positions [default: standard input]")
}

impl GameArgs {
    /// The words that stand in the place of the files, which some commands let be a FEN.
    pub fn words(&self) -> Vec<String> {
        self.files.iter().map(|file| file.to_string_lossy().into_owned()).collect()
    }
}

#[derive(Debug, Clone, Default, Args)]
#[command(next_help_heading = "Reading")]
pub(super) struct InputArgs {
    /// Each line is a game: bare moves, perhaps after `fen <FEN> moves`
    #[arg(long)]
    pub lines: bool,

    /// The column of a table that holds the moves [default: pgn, movetext, moves, san or uci]
    #[arg(long, value_name = "NAME", conflicts_with = "lines")]
    pub moves_column: Option<String>,

    /// Take a tag from a table's column, such as White=white_id; repeat it for more
    #[arg(long = "column", value_name = "TAG=NAME", conflicts_with = "lines")]
    pub named_columns: Vec<NamedColumn>,

    #[command(flatten)]
    pub rules: RulesArgs,

    /// Read every game, even if a file has an index
    #[arg(long)]
    pub no_index: bool,
}

#[derive(Debug, Clone, Copy, Default, Args)]
pub(super) struct RulesArgs {
    /// The rules of input that names none, such as a FEN
    #[arg(long = "rules", value_name = "NAME", default_value = "chess", value_parser = option_values::RulesParser)]
    pub usual: Rules,
}

impl InputArgs {
    pub fn framing(&self) -> Framing {
        if self.lines { Framing::Lines } else { Framing::Pgn }
    }
}

#[derive(Debug, Clone, Copy, Args)]
#[command(next_help_heading = "Reading")]
pub(super) struct TextArgs {
    /// The language of the piece letters
    #[arg(long, value_name = "CODE", default_value = "en", value_parser = language_parser(), ignore_case = true)]
    pub lang: &'static Language,

    /// The input's encoding, such as windows-1252 or windows-1251 [default: UTF-8]
    #[arg(long, value_name = "NAME", value_parser = parse_encoding)]
    pub encoding: Option<&'static Encoding>,
}

impl Default for TextArgs {
    fn default() -> Self {
        Self { lang: &Language::ENGLISH, encoding: None }
    }
}

pub(super) fn language_parser() -> impl TypedValueParser<Value = &'static Language> {
    let codes = PossibleValuesParser::new(Language::ALL.iter().map(|language| language.code));
    codes.try_map(|code| Language::from_code(&code).ok_or("no such language"))
}

fn parse_encoding(label: &str) -> Result<&'static Encoding, &'static str> {
    Encoding::for_label_no_replacement(label.as_bytes())
        .ok_or("try windows-1252, windows-1251, iso-8859-2, utf-16le or another WHATWG label")
}

#[derive(Debug, Clone, Default, Args)]
#[command(next_help_heading = "Selection")]
pub(super) struct SelectionArgs {
    /// Games that meet a condition: 'WhiteElo >= 2500 and P@d4'
    #[arg(long = "where", value_name = "CONDITION")]
    condition: Vec<String>,

    /// Games with a theme, such as iqp or greek-gift; `chesstool explain` lists them
    #[arg(long, value_name = "NAME", value_parser = Theme::named)]
    pub theme: Vec<Theme>,

    /// One player's games; repeat it for each of their names
    #[arg(long, value_name = "NAME")]
    pub player: Vec<String>,

    /// Games of one variant (see --rules)
    #[arg(long, value_name = "NAME", value_parser = option_values::RulesParser, hide_possible_values = true)]
    pub variant: Option<Rules>,

    /// Games that reach this placement and side to move
    #[arg(long, value_name = "FEN")]
    pub position: Option<String>,

    /// Games that reach this material, either way round: 'KRP*vKRP*'
    #[arg(long, value_name = "PIECES")]
    material: Option<Material>,

    /// The match of --position or --material must last so many plies, or until the game ends
    #[arg(long = "for", value_name = "N")]
    lasting_plies: Option<usize>,

    /// Games that open with these moves: "e4 c5"
    #[arg(long, value_name = "MOVES")]
    starts: Option<String>,

    /// Let --where, --theme, --position and --material match in variations too
    #[arg(long)]
    pub variations: bool,

    /// Games by their number in each file: 5,10-20
    #[arg(long, value_name = "NUMBERS", value_parser = parse_game_numbers)]
    pub games: Option<Ranges>,

    /// Stop after this many selected games
    #[arg(long, value_name = "N")]
    pub limit: Option<u64>,

    /// A reproducible random share of the games: 0.01
    #[arg(long, value_name = "SHARE", value_parser = parse_share)]
    sample: Option<f64>,

    /// Another seed draws another sample, and other values of random and ply_random
    #[arg(long, value_name = "N")]
    seed: Option<u64>,

    /// Let random and --sample depend on this field alone, and not on the game's text
    #[arg(long, value_name = "FIELD", value_parser = Field::random_basis)]
    random_by: Option<Field>,

    /// The Kth of N parts, which together hold every game once
    #[arg(long, value_name = "K/N")]
    pub shard: Option<Shard>,
}

fn parse_share(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|share| (0.0..=1.0).contains(share)).ok_or("give a share from 0 to 1, such as 0.01")
}

pub(super) fn parse_game_numbers(text: &str) -> Result<Ranges, String> {
    text.parse()
        .and_then(|games: Ranges| if games.contains(0) { Err("games count from 1".to_owned()) } else { Ok(games) })
}

impl SelectionArgs {
    pub fn lines(&self) -> Lines {
        if self.variations { Lines::All } else { Lines::Main }
    }

    /// Fails unless the selection searches for a position. `option` is the option that needs such a match.
    pub fn require_search(&self, option: &str) -> Result<(), Failure> {
        let has_none =
            self.condition.is_empty() && self.theme.is_empty() && self.position.is_none() && self.material.is_none();
        if has_none {
            Err(Failure::new(format!("{option} needs --where, --theme, --position or --material")))
        } else {
            Ok(())
        }
    }

    /// Fails if `--ply` counts from a match, and the selection does not search for one.
    pub fn require_search_for(&self, ply: Option<PlyChoice>) -> Result<(), Failure> {
        if matches!(ply, Some(PlyChoice::Match(_))) { self.require_search("--ply match") } else { Ok(()) }
    }

    /// The rules that the user asks about. `usual` are those of input that names none.
    pub fn rules(&self, usual: Rules) -> Rules {
        self.variant.unwrap_or(usual)
    }

    pub fn resolve(&self, language: &'static Language, usual: Rules, console: &Console) -> Result<Selection, Failure> {
        let rules = self.rules(usual);
        if !self.theme.is_empty() && self.variant.is_some_and(|variant| variant != Rules::Chess) {
            return Err(
                Failure::new(format!("the themes are those of chess, and none holds in {rules}")).into_usage_error()
            );
        }
        let is_game_number = |field: &Field| *field.source() == Field::Computed(Computed::GameNumber);
        if self.shard.is_some() && self.random_by.as_ref().is_some_and(is_game_number) {
            let message = "each shard numbers its games from 1, so --random-by game would draw the same in all of them";
            return Err(Failure::new(message).into_usage_error());
        }
        let paint = console.stderr_paint();
        let search = |effect| move |condition| Search::new(condition, effect, self.lines());
        let typed = self.condition.iter().map(|text| option_values::condition(text, paint));
        let conditions = typed.chain(self.theme.iter().map(|theme| Ok(theme.condition())));
        let mut searches = conditions
            .map(|condition| condition.map(search(Effect::SelectsPositions)))
            .collect::<Result<Vec<_>, _>>()?;
        let position =
            self.position.as_deref().map(|fen| option_values::fen("--position", fen, rules, paint)).transpose();
        let starts = self
            .starts
            .as_deref()
            .map(|moves| option_values::moves("--starts", moves, Position::start_of(rules), language, paint))
            .transpose();
        if let Some(history) = starts.map_err(Failure::into_usage_error)? {
            searches.insert(0, search(Effect::SelectsGames)(Condition::Starts(history.moves().collect())));
        }
        let placement =
            position.map_err(Failure::into_usage_error)?.map(|fen| Sought::Placement(fen.setup.board, fen.setup.turn));
        let sought = placement.into_iter().chain(self.material.map(Sought::Material));
        if self.lasting_plies.is_some() && self.position.is_none() && self.material.is_none() {
            return Err(
                Failure::new("--for needs --position or --material; a condition has its own `for`").into_usage_error()
            );
        }
        let condition = |sought| match (sought, self.lasting_plies) {
            (sought, None | Some(0)) => Condition::Is(sought),
            (sought, Some(plies)) => Condition::Lasts(Box::new(Condition::Is(sought)), plies),
        };
        searches.extend(sought.map(condition).map(search(Effect::SelectsGames)));
        // The same pieces or moves are another position under other rules.
        let seeks_position = self.position.is_some() || self.starts.is_some() || self.material.is_some();
        let implies_rules = self.variant.is_none() && seeks_position;
        if self.variant.is_some() || implies_rules {
            searches.insert(0, search(Effect::SelectsGames)(Condition::HasRules(rules)));
        }
        Ok(Selection {
            rules,
            implies_rules,
            searches: Searches(searches),
            players: Players::new(&self.player),
            games: self.games.clone(),
            limit: self.limit,
            sample: self.sample,
            seed: self.seed.unwrap_or(0),
            random_by: self.random_by.clone(),
        })
    }
}

/// The options of every command that works on one position.
#[derive(Debug, Clone, Default, Args)]
pub(super) struct PositionArgs {
    /// Start from this position, as if it were given in place of a file
    #[arg(long, conflicts_with = "source")]
    pub fen: Option<String>,

    /// Play these moves from the start, or from the position given
    #[arg(long, allow_hyphen_values = true)]
    pub moves: Option<String>,
}

impl PositionArgs {
    /// The one position that was typed, with `--fen` or in place of a file.
    pub fn typed_fen(&self, source: &[String]) -> Option<String> {
        self.fen.clone().or_else(|| option_values::as_fen(source))
    }

    /// The positions that were typed, one on each line.
    pub fn typed_fens(&self, source: &[String], rules: Rules) -> Option<String> {
        self.fen
            .as_deref()
            .map(|fen| option_values::fen_line(fen, rules))
            .or_else(|| option_values::typed_fens(source, rules))
    }

    /// The moves of `--moves`, played from `fen`. A blank FEN is the usual start.
    pub fn play_from(
        &self,
        fen: &str,
        rules: Rules,
        language: &'static Language,
        console: &Console,
    ) -> Result<History, Failure> {
        let paint = console.stderr_paint();
        let start = option_values::position("FEN", Some(fen), rules, paint)?;
        option_values::moves("--moves", self.moves.as_deref().unwrap_or_default(), start, language, paint)
    }

    /// Fails if there are moves to play, for a command that can play them only from a typed position.
    pub fn refuse_moves_after_file(&self) -> Result<(), Failure> {
        match self.moves {
            Some(_) => Err(Failure::new("here --moves plays from the start or from a FEN, and not on from a file")),
            None => Ok(()),
        }
    }
}

/// The formats of a report that is no table.
#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(super) enum TextOrJson {
    Text,
    #[value(alias = "jsonl")]
    Json,
}

#[derive(Debug, Args)]
pub(super) struct OutputArgs {
    /// Write here, whole or not at all; .zst or .gz compresses
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl OutputArgs {
    /// The output file, or `None` for standard output.
    pub fn path(&self) -> Option<&Path> {
        self.output.as_deref().filter(|path| *path != Path::new("-"))
    }

    /// The output's extension in lower case, ignoring a compression suffix such as `.zst`.
    pub fn extension(&self) -> Option<String> {
        super::file_names::extension(self.path()?)
    }

    /// The format that was asked for, else the one that the extension implies.
    pub fn format<F: ValueEnum>(&self, asked: Option<F>) -> Option<F> {
        let named = |name: &str| F::from_str(name, true).ok();
        asked.or_else(|| match self.extension()?.as_str() {
            "json" | "jsonl" | "ndjson" => named("json").or_else(|| named("jsonl")),
            "htm" => named("html"),
            "feather" | "arrows" => named("arrow"),
            extension => named(extension),
        })
    }
}

#[derive(Debug, Default, Args)]
pub(super) struct SkipArgs {
    /// Exit with 0 although games were skipped
    #[arg(long)]
    pub skip_invalid: bool,

    /// Keep the skipped games here, as they were
    #[arg(long, value_name = "FILE")]
    pub rejects: Option<PathBuf>,
}

impl SkipArgs {
    pub fn are_asked_for(&self) -> bool {
        self.skip_invalid || self.rejects.is_some()
    }
}

#[derive(Debug, Default, Args)]
pub(super) struct ReportArgs {
    /// Exit with 0 although games with errors were counted
    #[arg(long)]
    skip_invalid: bool,
}

impl ReportArgs {
    pub fn skips(&self) -> SkipArgs {
        SkipArgs { skip_invalid: self.skip_invalid, rejects: None }
    }
}
