//! Tags that are damaged or repeated, or whose values cannot be right.

use super::Faults;
use super::text::{check_escape, removal};
use crate::finding::{Code, Edit, Span, excerpt};
use crate::pgn::syntax::{
    DateDoubt, DateReading, GameResult, Header, KnownTag, Tag, means_unknown, read_date, write_tag,
};

#[inline]
pub(crate) fn check_tags(text: &[u8], header: &Header, faults: &mut Faults) {
    if !header.is_regular {
        check_form(text, header, faults);
    }
    for known in [KnownTag::Date, KnownTag::UtcDate, KnownTag::EventDate] {
        if let Some(tag) = header.get(known) {
            match read_date(tag.value.of(text)) {
                DateReading::Standard(_) => {}
                reading => report_date(text, tag, reading, faults),
            }
        }
    }
    for known in [KnownTag::WhiteElo, KnownTag::BlackElo] {
        if let Some(tag) = header.get(known).filter(|tag| !is_rating(tag.value.of(text))) {
            faults.report(Code::BadTag, tag.value, || {
                format!("the {} tag, `{}`, is not a rating", known.name(), excerpt(tag.value.of(text)))
            });
        }
    }
    if let Some(tag) = header.get(KnownTag::Result) {
        check_result_tag(text, tag, faults);
    }
}

/// Whether a value is a valid rating: a number, a number with Lichess's `?` for provisional, or a way of saying that
/// there is no rating.
#[inline]
fn is_rating(value: &[u8]) -> bool {
    let is_number = |digits: &[u8]| digits.len() <= 4 && digits.iter().all(u8::is_ascii_digit);
    is_number(value) || means_unknown(value) || is_number(value.strip_suffix(b"?").unwrap_or(value).trim_ascii())
}

#[inline]
fn check_result_tag(text: &[u8], tag: &Tag, faults: &mut Faults) {
    let value = tag.value.of(text);
    let describe = || format!("the Result tag, `{}`, is not 1-0, 0-1, 1/2-1/2 or *", excerpt(value));
    match GameResult::from_tag(value) {
        Some(outcome) if outcome.marker().as_bytes() == value && !matches!(outcome, GameResult::HalfPointFor(_)) => {}
        // These results say more than the standard's spelling could, so they get no repair.
        Some(outcome)
            if outcome == GameResult::BothLose
                || outcome.name().as_bytes() == value
                || GameResult::from_forfeit(value).is_some() =>
        {
            faults.report(Code::TagFormat, tag.value, describe)
        }
        Some(outcome) => faults.report_with(Code::TagFormat, tag.value, describe, |fault| {
            fault.edit(Edit::replace(tag.value, outcome.name()))
        }),
        None if means_unknown(value) => faults.report(Code::TagFormat, tag.value, describe),
        None => faults.report(Code::BadTag, tag.value, describe),
    }
}

#[cold]
fn report_date(text: &[u8], tag: &Tag, reading: DateReading, faults: &mut Faults) {
    let about = |complaint: &str| {
        format!("the {} tag, `{}`, {complaint}", excerpt(tag.name.of(text)), excerpt(tag.value.of(text)))
    };
    match reading {
        DateReading::Standard(_) => {}
        DateReading::Loose(date) => {
            let describe = || about(&format!("is {date} in the standard's form"));
            faults.report_with(Code::TagFormat, tag.value, describe, |fault| {
                fault.edit(Edit::replace(tag.value, date.to_string()))
            });
        }
        DateReading::Ambiguous(_, DateDoubt::Season) => {
            faults.report(Code::BadTag, tag.value, || about("may be a season; a date is written YYYY.MM.DD"))
        }
        DateReading::Ambiguous(_, DateDoubt::Order) => faults.report(Code::BadTag, tag.value, || {
            about("could have its day or its month first; a date is written YYYY.MM.DD")
        }),
        DateReading::Impossible => {
            faults.report(Code::BadTag, tag.value, || about("is a date that does not exist; the order is YYYY.MM.DD"))
        }
        DateReading::Unreadable => {
            faults.report(Code::BadTag, tag.value, || about("is not a date of the form YYYY.MM.DD"))
        }
    }
}

/// Reports each tag or opcode that is given twice. `removal` makes the edit that takes out a repeat of the same value.
pub(crate) fn check_repeats(text: &[u8], header: &Header, faults: &mut Faults, removal: impl Fn(Span) -> Option<Edit>) {
    for &(earlier, later) in &header.repeats {
        let earlier = &header.tags[earlier];
        let later = &header.tags[later];
        let edit = (earlier.unescaped(text) == later.unescaped(text)).then(|| removal(later.span)).flatten();
        let describe = || {
            format!(
                "the {} tag is repeated, and replaces `{}`",
                excerpt(later.name_in(text)),
                excerpt(earlier.value.of(text))
            )
        };
        faults.report_with(Code::BadTag, later.span, describe, |fault| fault.edits(edit));
    }
}

fn check_form(text: &[u8], header: &Header, faults: &mut Faults) {
    for tag in &header.tags {
        let name = tag.name.of(text);
        // Other programs would miss these tags in the wrong letter case, and replay from the wrong position or by the
        // wrong rules.
        let needs_case = tag.known.filter(|known| matches!(known, KnownTag::Fen | KnownTag::SetUp | KnownTag::Variant));
        let proper_name = needs_case.map_or(name, |known| known.name().as_bytes());
        let rewritten = || {
            let mut out = Vec::new();
            let joined = Vec::from_iter(proper_name.iter().copied().filter(|&byte| byte != b' '));
            write_tag(&mut out, &joined, &tag.unescaped(text));
            Edit::replace(tag.span, out)
        };
        let is_tight = tag.name.start == tag.span.start + 1
            && tag.value.end + 2 == tag.span.end
            && text.get(tag.name.end..tag.value.start) == Some(b" \"");
        let (code, complaint) = match tag.damage {
            Some(damage) => (Code::BadTag, damage.describe()),
            None if proper_name != name => {
                (Code::BadTag, "is in the wrong letter case, and other programs will miss it")
            }
            None if !is_tight => (Code::Layout, "is not spaced as [Name \"value\"]"),
            None => continue,
        };
        faults.report_with(
            code,
            tag.span,
            || format!("the {} tag {complaint}", excerpt(name)),
            |fault| fault.edit(rewritten()),
        );
    }
    check_repeats(text, header, faults, |repeat| Some(removal(text, repeat)));
    header.escapes.iter().for_each(|&escape| check_escape(text, escape, faults));
    for &line in &header.stray {
        let describe = || format!("`{}` stands among the tags, and is not one", excerpt(line.of(text)));
        faults.report_with(Code::StrayText, line, describe, |fault| {
            fault.edit(Edit::replace(Span::empty(line.start), "; "))
        });
    }
}
