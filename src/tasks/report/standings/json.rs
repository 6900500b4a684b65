//! Tournament tables as JSON.

use serde::Serialize;
use serde_json::{Value, json};

use super::ranking::{Standing, Standings};
use super::record::Outcome;
use super::scoring::{as_json, product_as_number};
use super::teams::{TeamMatch, TeamStanding};
use super::{Scoring, StandingsReport, TableStyle, TieBreak};
use crate::tasks::report::json::{Streamed, WithGroups};

impl StandingsReport<'_> {
    pub fn json(&self) -> impl Serialize {
        let only = self.events.first().filter(|_| self.by.is_empty());
        let whole = only.map(|(_, standings)| self.event_json(standings, json!({})));
        let groups =
            || self.events.iter().map(|(key, standings)| self.event_json(standings, json!({ "key": key.json() })));
        WithGroups { groups: whole.is_none().then_some(Streamed(groups)), whole }
    }

    fn event_json(&self, standings: &Standings<'_>, mut report: Value) -> Value {
        let tournament = standings.tournament;
        let scoring = self.regulations.scoring;
        report["players"] = standings.rows.iter().map(|standing| self.player_json(standings, standing)).collect();
        report["tie_breaks"] = standings.tie_breaks().into_iter().map(TieBreak::name).collect();
        report["swiss_rules"] = tournament.swiss_rounds().map(|_| tournament.edition()).into();
        if let Some(found) = match_json(standings) {
            report["match"] = found;
        }
        if self.shows_teams(tournament) {
            report["teams"] = tournament.teams.standings(scoring).iter().map(team_json).collect();
            let matches = tournament.teams.matches().into_iter();
            report["team_matches"] = matches.map(|team_match| team_match_json(team_match, scoring)).collect();
        }
        report
    }

    fn player_json(&self, standings: &Standings<'_>, standing: &Standing<'_>) -> Value {
        let entrant = standing.entrant;
        let mut player = json!({
            "rank": standing.rank,
            "name": entrant.name,
            "rating": entrant.rating,
            "games": entrant.record.games(),
            "wins": entrant.record.count(Outcome::Win),
            "draws": entrant.record.count(Outcome::Draw),
            "losses": entrant.record.count(Outcome::Loss),
            "points": as_json(standing.points),
            "sonneborn_berger": product_as_number(standing.sums.sonneborn_berger),
            "buchholz": as_json(standing.sums.buchholz),
            "buchholz_cut1": as_json(standing.sums.buchholz_cut1),
            "koya": as_json(standing.sums.koya),
            "opponents_rating": entrant.rated.opponents_rating(),
            "performance": entrant.rated.performance(),
            "team": entrant.team(),
            "time_losses": entrant.time_losses,
            "other_forfeits": entrant.other_forfeits,
        });
        if standings.rating_list.is_some() {
            player["fitted_rating"] = standing.fitted.map(|fitted| fitted.rating).into();
            player["fitted_error"] = standing.fitted.and_then(|fitted| fitted.error).into();
            player["rating_group"] = standing.fitted.map(|fitted| fitted.group).into();
        }
        if self.style == TableStyle::Crosstable {
            let scored = |other: &Standing<'_>| {
                let record = entrant.against.get(&other.index).filter(|record| record.games() > 0);
                record.map(|record| as_json(self.regulations.scoring.total(record)))
            };
            player["against"] = standings.rows.iter().map(scored).collect();
        }
        player
    }
}

fn match_json(standings: &Standings<'_>) -> Option<Value> {
    let mut report = json!(standings.match_of(standings.rows.first()?.index)?);
    if let Some(player) = standings.chosen_player() {
        let found = standings.match_of(player)?;
        report["player"] = json!(found);
        report["player"]["name"] = standings.name_of(player).into();
        if let Some(sprt) = standings.regulations.sprt {
            report["sprt"] = json!(sprt.run(&found));
        }
    }
    Some(report)
}

fn team_json(team: &TeamStanding) -> Value {
    json!({
        "rank": team.rank,
        "name": team.name,
        "matches": team.matches(),
        "match_points": team.match_points(),
        "points": as_json(team.points),
    })
}

fn team_match_json(team_match: &TeamMatch, scoring: Scoring) -> Value {
    json!({
        "round": team_match.round,
        "teams": team_match.names(),
        "points": team_match.points(scoring).map(as_json),
        "finished": !team_match.is_unfinished,
    })
}
