//! Boards and heat maps in colour. The colour repeats what the characters already say.

use anstyle::{Ansi256Color, AnsiColor, Style};

use super::percent;
use crate::board::picture::{self, Glyph};
use crate::board::{Answer, Cell, Grid, Observation, Rules, Ship};
use crate::inference::{Deductions, Odds};

const TERMINAL_WIDTH: usize = 80;
const GUTTER: usize = 6;
/// Backgrounds from cool to hot, all light enough for black text.
const HEAT: [u8; 6] = [255, 230, 228, 221, 215, 209];

pub const LEGEND: &str = ". not shot   o miss   X hit   # sunk   S ship";
const MAYBE_SUNK: (Glyph, &str) = (Glyph::MaybeSunk, "hit, and perhaps sunk");
const WATER: (Glyph, &str) = (Glyph::Water, "must be water");

/// The board with the `revealed` ships, and with its last shot in reverse video.
pub fn board(seen: &Observation, revealed: &[Ship]) -> String {
    let glyphs = glyphs(seen, revealed);
    let last = seen.shots().last().map(|shot| shot.cell());
    let draw = |cell| {
        let style =
            if Some(cell) == last { style(glyphs[cell]).invert() } else { style(glyphs[cell]) };
        format!("  {style}{}{style:#}", glyphs[cell].symbol())
    };
    picture::lines(seen.rules(), 3, draw).join("\n")
}

/// A fleet before any shot. Each cell of a ship shows its length, which tells touching ships apart.
pub fn fleet(rules: &Rules, ships: &[Ship]) -> String {
    let draw = |cell| {
        let (glyph, mark) = match ships.iter().find(|ship| ship.contains(cell)) {
            Some(ship) => (Glyph::Ship, ship.length().to_string()),
            None => (Glyph::Unknown, Glyph::Unknown.symbol().to_string()),
        };
        let style = style(glyph);
        format!(" {style}{mark:>2}{style:#}")
    };
    picture::lines(rules, 3, draw).join("\n")
}

/// The marks of a board. With no `revealed` ships, they show all that the shooter can deduce.
fn glyphs(seen: &Observation, revealed: &[Ship]) -> Grid<Glyph> {
    if revealed.is_empty()
        && let Some(certain) = Deductions::of(seen)
    {
        return certain.glyphs;
    }
    let mut glyphs = picture::glyphs(seen, revealed);
    for ship in revealed.iter().filter(|ship| !ship.cells().any(|cell| seen.is_unshot(cell))) {
        for cell in ship.cells() {
            glyphs[cell] = Glyph::Sunk;
        }
    }
    glyphs
}

/// Explains the rarer marks that the shooter's board has, each after a line break.
pub fn further_legend(seen: &Observation) -> String {
    legend_of(seen, &[MAYBE_SUNK, WATER])
}

/// Like [`further_legend`], for a heat map. There a cell that must be water shows 0.
pub fn heat_legend(seen: &Observation) -> String {
    legend_of(seen, &[MAYBE_SUNK])
}

fn legend_of(seen: &Observation, meanings: &[(Glyph, &str)]) -> String {
    let glyphs = glyphs(seen, &[]);
    let mut legend = String::new();
    for &(glyph, meaning) in meanings {
        if seen.rules().cells().any(|cell| glyphs[cell] == glyph) {
            legend += &format!("\n{} {meaning}", glyph.symbol());
        }
    }
    legend
}

/// Two titled boards side by side. If a terminal is too narrow for that, the left one goes below,
/// nearest the prompt.
pub fn pair(rules: &Rules, right_cell_width: usize, boards: [(&str, String); 2]) -> String {
    let [(left_title, left), (right_title, right)] = boards;
    let margin = picture::margin(rules);
    let width = margin + 3 * rules.width();
    let column = width.max(left_title.chars().count()) + GUTTER;
    if column + (margin + right_cell_width * rules.width()).max(right_title.chars().count())
        > TERMINAL_WIDTH
    {
        return format!("{right_title}\n{right}\n\n{left_title}\n{left}");
    }
    let gap = " ".repeat(column - width);
    let rows = left.lines().zip(right.lines()).map(|(left, right)| format!("\n{left}{gap}{right}"));
    format!("{left_title:column$}{right_title}{}", rows.collect::<String>())
}

/// The chance of a ship on each unshot cell, in percent, with a `*` before the `chosen` one.
pub fn heat_map(seen: &Observation, odds: &Odds, chosen: Option<Cell>) -> String {
    let glyphs = glyphs(seen, &[]);
    let hottest = odds.likeliest().map_or(1.0, |cell| odds.probability(cell));
    let draw = |cell| {
        if !seen.is_unshot(cell) {
            let style = style(glyphs[cell]);
            return format!("   {style}{}{style:#}", glyphs[cell].symbol());
        }
        let shade =
            HEAT[(odds.probability(cell) / hottest * (HEAT.len() - 1) as f64).round() as usize];
        let style = AnsiColor::Black.on(Ansi256Color(shade));
        let star = if Some(cell) == chosen { "*" } else { "" };
        format!("{style}{:>4}{style:#}", format!("{star}{}", percent(odds.probability(cell), 0)))
    };
    picture::lines(seen.rules(), 4, draw).join("\n")
}

/// The last shot's answer, and after a sinking how many ships are left.
pub fn news(seen: &Observation) -> String {
    let Some(shot) = seen.shots().last() else { return String::new() };
    let sunk = seen.shots().iter().filter(|shot| shot.is_sunk()).count();
    let score =
        shot.is_sunk().then(|| format!(" That is {sunk} of {}.", seen.rules().fleet().len()));
    let answer = answer_in_words(shot.answer());
    seen.rules().notation().write(format!(
        "{}: {answer}.{}",
        shot.cell(),
        score.unwrap_or_default()
    ))
}

pub fn answer_in_words(answer: Answer) -> String {
    match answer {
        Answer::Miss | Answer::Hit | Answer::Sunk => answer.to_string(),
        Answer::HitLength(length) => format!("hit, a ship of length {length}"),
        Answer::SunkLength(length) => format!("sunk, a ship of length {length}"),
        Answer::SunkShip(ship) => format!("sunk, the ship at {ship}"),
    }
}

fn style(glyph: Glyph) -> Style {
    match glyph {
        Glyph::Unknown => Style::new().dimmed(),
        Glyph::Miss => AnsiColor::Blue.on_default(),
        Glyph::Water => AnsiColor::Blue.on_default().dimmed(),
        Glyph::Hit | Glyph::MaybeSunk => AnsiColor::Yellow.on_default().bold(),
        Glyph::Sunk => AnsiColor::Red.on_default().bold(),
        Glyph::Ship => AnsiColor::Green.on_default(),
    }
}
