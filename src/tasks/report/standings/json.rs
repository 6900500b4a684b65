//! Tournament tables as JSON.

use serde::Serialize;
use serde_json::{Value, json};

use super::ranking::Standing;
use super::teams::TeamStanding;
use super::tournament::{Entrant, half_points};
use super::{StandingsReport, TableStyle, TieBreak, Tournament};
use crate::tasks::report::groups::in_halves;
use crate::tasks::report::json::{Streamed, WithGroups};

impl StandingsReport<'_> {
    pub fn json(&self) -> impl Serialize {
        let none = Tournament::default();
        let whole = self
            .by
            .is_empty()
            .then(|| self.tournament_json(self.tournaments.values().next().unwrap_or(&none), json!({})));
        let groups = || {
            self.sorted()
                .into_iter()
                .map(|(key, tournament)| self.tournament_json(tournament, json!({ "key": key.json() })))
        };
        WithGroups { groups: whole.is_none().then_some(Streamed(groups)), whole }
    }

    fn tournament_json(&self, tournament: &Tournament, mut report: Value) -> Value {
        let table = tournament.standings(self.tie_breaks);
        let player = |standing: &Standing<'_>| {
            let Entrant { name, rating, score, against, .. } = standing.entrant;
            let sums = standing.sums;
            let mut player = json!({
                "rank": standing.rank,
                "name": name,
                "rating": rating,
                "games": score.games,
                "wins": score.wins,
                "draws": score.draws,
                "losses": score.losses,
                "points": in_halves(half_points(*score) as i64),
                "sonneborn_berger": sums.sonneborn_berger_quarters as f64 / 4.0,
                "buchholz": in_halves(sums.buchholz_halves as i64),
                "buchholz_cut1": in_halves(sums.cut1_halves as i64),
                "opponents_rating": standing.rated.opponents_rating(),
                "performance": standing.rated.performance(),
            });
            if self.layout == TableStyle::Crosstable {
                let scored =
                    |other: &Standing<'_>| against.get(&other.index).map(|&score| in_halves(half_points(score) as i64));
                player["against"] = table.iter().map(scored).collect();
            }
            player
        };
        report["players"] = table.iter().map(player).collect();
        report["tie_breaks"] = tournament.tie_breaks(self.tie_breaks).into_iter().map(TieBreak::name).collect();
        report["swiss_rules"] = tournament.swiss_rounds().map(|_| tournament.edition()).into();
        if let Some(found) = table.first().and_then(|leader| tournament.as_match(leader)) {
            report["match"] = json!(found);
            if let Some(own) = table.iter().find(|standing| Some(standing.index) == tournament.player) {
                report["match"]["player"] = json!(tournament.as_match(own));
                report["match"]["player"]["name"] = own.entrant.name.clone().into();
            }
        }
        if self.has_teams {
            report["teams"] = tournament.teams.standings().iter().map(team).collect();
        }
        report
    }
}

fn team(team: &TeamStanding) -> Value {
    json!({
        "rank": team.rank,
        "name": team.name,
        "matches": team.matches(),
        "match_points": team.match_points(),
        "points": in_halves(team.half_points as i64),
    })
}
