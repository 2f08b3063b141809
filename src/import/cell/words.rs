//! The words that tables use for months, columns and missing values, in the main European languages.

use crate::import::Role;

/// A short word in lower case and without accents, held on the stack.
pub struct Folded {
    bytes: [u8; 40],
    length: usize,
}

impl Folded {
    /// A word too long to be in any list folds to nothing.
    pub fn new(word: &str) -> Self {
        let mut folded = Self { bytes: [0; 40], length: 0 };
        if word.len() > 24 {
            return folded;
        }
        if word.is_ascii() {
            folded.length = word.len();
            folded.bytes[..word.len()].copy_from_slice(word.as_bytes());
            folded.bytes.make_ascii_lowercase();
            return folded;
        }
        // Lower case takes at most half as many bytes again.
        for letter in word.chars().flat_map(char::to_lowercase).map(without_accent) {
            folded.length += letter.encode_utf8(&mut folded.bytes[folded.length..]).len();
        }
        folded
    }

    pub fn as_str(&self) -> &str {
        str::from_utf8(&self.bytes[..self.length]).unwrap_or_default()
    }

    /// Whether the word is one of a list separated by spaces.
    pub fn is_in(&self, list: &str) -> bool {
        self.endings_in(list).any(|rest| matches!(rest, [] | [b' ', ..]))
    }

    /// What follows the word, wherever an entry of such a list starts with it.
    fn endings_in<'a>(&'a self, list: &'a str) -> impl Iterator<Item = &'a [u8]> {
        let (word, list) = (&self.bytes[..self.length], list.as_bytes());
        let initial = word.first().filter(|_| !word.contains(&b' '));
        initial
            .into_iter()
            .flat_map(move |&initial| memchr::memchr_iter(initial, list))
            .filter(move |&at| at == 0 || list[at - 1] == b' ')
            .filter_map(move |at| list[at..].strip_prefix(word))
    }
}

/// A name without its case, accents, letter widths and final dot.
pub fn loosely(name: &str) -> String {
    let name = super::narrowed(name).unwrap_or_else(|| name.to_owned()).to_lowercase();
    let is_accent = |letter: &char| ('\u{300}'..='\u{36f}').contains(letter);
    name.trim_end_matches('.').chars().filter(|letter| !is_accent(letter)).map(without_accent).collect()
}

fn without_accent(letter: char) -> char {
    match letter {
        'á' | 'à' | 'â' | 'ä' | 'å' | 'ã' => 'a',
        'é' | 'è' | 'ê' | 'ě' => 'e',
        'í' | 'ì' | 'ı' => 'i',
        'ó' | 'ô' | 'ö' | 'ø' => 'o',
        'ú' | 'û' | 'ü' => 'u',
        'ç' | 'č' => 'c',
        'ń' | 'ñ' => 'n',
        'ś' | 'ş' => 's',
        'ź' | 'ż' => 'z',
        'ğ' => 'g',
        other => other,
    }
}

const ENGLISH_MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];

const OTHER_MONTHS: [&str; 12] = [
    "januari janner janvier enero gennaio janeiro styczen stycznia tammikuu ocak январь января",
    "februari fevrier febrero febbraio fevereiro luty lutego helmikuu subat февраль февраля",
    "marz maerz mrz mars marzo marco maart mrt marts marzec marca maaliskuu марта",
    "avril abril aprile kwiecien kwietnia huhtikuu nisan апрель апреля",
    "maio mayo maggio mei maja toukokuu mayis май мая",
    "juni juin junio giugno junho czerwiec czerwca kesakuu haziran июнь июня",
    "juli juillet julio luglio julho lipiec lipca heinakuu temmuz июль июля",
    "augustus augusti aout agosto sierpien sierpnia elokuu agustos августа",
    "septembre septiembre setiembre settembre setembro wrzesien wrzesnia syyskuu eylul сентябрь сентября",
    "oktober octobre octubre ottobre outubro pazdziernika lokakuu ekim октябрь октября",
    "novembre noviembre novembro listopada marraskuu kasim ноябрь ноября",
    "dezember decembre diciembre dicembre dezembro desember grudzien grudnia joulukuu aralik декабрь декабря",
];

/// The month, from 1, whose name is `word` or starts with its three or more letters.
pub fn month(folded: &Folded) -> Option<u32> {
    let word = folded.as_str();
    word.chars().nth(2)?;
    let english = ENGLISH_MONTHS.iter().position(|name| name.starts_with(word));
    let other = || OTHER_MONTHS.iter().position(|names| folded.endings_in(names).next().is_some());
    english.or_else(other).map(|index| index as u32 + 1)
}

pub const WEEKDAYS: &str = "mon tue wed thu fri sat sun monday tuesday wednesday thursday friday saturday sunday \
    tues thur thurs mo di mi do fr sa so montag dienstag mittwoch donnerstag freitag samstag sonntag \
    lundi mardi mercredi jeudi vendredi samedi dimanche lunes martes miercoles jueves viernes sabado domingo \
    lunedi martedi mercoledi giovedi venerdi sabato domenica segunda terca quarta quinta sexta feira \
    maandag dinsdag woensdag donderdag vrijdag zaterdag zondag \
    mandag tisdag tirsdag onsdag torsdag fredag lordag sondag";

/// Whether a cell is one of the usual marks for a missing value, a lone dash aside.
pub fn is_missing(cell: &str) -> bool {
    const MARKS: &str = "na n/a nan -nan null none nil n.a. n.a n.d. n.d nd n/d k.a. n.v. s/d missing m x (x) [x] (na) \
        <na> \\n nat undefined #n/a #na #nv #n/d #value! #ref! #num! #name? #null! #wert!";
    let is_filler = |c| matches!(c, '.' | '…' | '*' | '-' | '–' | '—' | '?' | ':' | '/' | '_' | '#' | '·');
    let is_flagged_colon =
        cell.strip_prefix(':').is_some_and(|flags| flags.len() <= 5 && !flags.contains(char::is_numeric));
    cell.chars().all(is_filler) || is_flagged_colon || Folded::new(cell).is_in(MARKS)
}

fn words(name: &str) -> impl Iterator<Item = Folded> {
    name.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()).map(Folded::new)
}

fn has_word(name: &str, list: &str) -> bool {
    words(name).any(|word| word.is_in(list))
}

/// The part of a date that a column's name announces.
pub fn time_part(name: &str) -> Option<Role> {
    const PARTS: [(Role, &str); 9] = [
        (Role::Year, "year yr yyyy yy fy jahr annee an ano anno jaar ar rok vuosi год 年 年份 年度 년"),
        (Role::Quarter, "quarter qtr q quartal trimestre kwartaal kvartal 季度"),
        (Role::Month, "month mo mon mm mn monat mois mes mese maand manad maned miesiac месяц 月 月份 월"),
        (Role::Week, "week wk woche kw semaine semana settimana vecka uge"),
        (Role::Day, "day dy dd da tag jour dia giorno dag dzien день 日 일"),
        (Role::DayOfYear, "doy yday dayofyear"),
        (Role::Hour, "hour hr hh he stunde heure hora ora uur"),
        (Role::Minute, "minute min minuto"),
        (Role::Second, "second sec ss sekunde"),
    ];
    const QUALIFIERS: &str =
        "of the iso calendar fiscal financial number no num ref reference obs ending beginning utc local";
    let name = name.split(['(', '[']).next().unwrap_or(name);
    if name.contains(|c: char| c.is_ascii_digit()) {
        return None;
    }
    let mut telling = words(name).filter(|word| !word.is_in(QUALIFIERS));
    match (telling.next()?, telling.next(), telling.next()) {
        (word, None, _) => PARTS.iter().find(|(_, list)| word.is_in(list)).map(|&(role, _)| role),
        (day, Some(year), None) if day.is_in("day") && year.is_in("year") => Some(Role::DayOfYear),
        _ => None,
    }
}

/// Whether a column's name speaks of dates or times.
pub fn names_time(name: &str) -> bool {
    const WORDS: &str = "date dates datetime time timestamp ts dt ds epoch unix unixtime period periode periodo datum zeit \
        zeitraum zeitstempel fecha data dato tid tijd temps yearmonth yyyymm yyyymmdd datekey дата 日期 日付 时间 年月 年月日 날짜";
    has_word(name, WORDS)
        || ["Date", "Time"].iter().any(|end| name.ends_with(end))
        || time_part(name).is_some()
}

/// Whether a column's name speaks of a period's end.
pub fn names_end(name: &str) -> bool {
    has_word(name, "end to until bis ende fin hasta tot")
}

/// Whether a column's name says that "00:01:20" is a length of time, and not a time of day.
pub fn names_duration(name: &str) -> bool {
    has_word(
        name,
        "avg average mean median total duration elapsed spent moving pace dauer duree duracion durata",
    )
}

pub fn names_weeks(name: &str) -> bool {
    has_word(name, "week wk yearweek epiweek kw woche semaine semana")
}

/// Whether a column's name suits a row counter.
pub fn names_index(name: &str) -> bool {
    name.is_empty()
        || name == "#"
        || names_time(name)
        || has_word(name, "unnamed index idx id i n no nr t x row obs observation step rownames")
}

/// Whether a column's name says that its labels tell series apart.
pub fn names_key(name: &str) -> bool {
    const WORDS: &str = "series variable indicator country geo region state city station site sensor device symbol ticker \
        entity location store product metric measure parameter key land pays pais";
    has_word(name, WORDS)
}

/// Whether a column's name says that its numbers are codes.
pub fn names_code(name: &str) -> bool {
    has_word(name, "id code no stn station site lat lon latitude longitude elevation") || name.ends_with("Id")
}

/// Whether a column's name says that it annotates the values.
pub fn names_remark(name: &str) -> bool {
    has_word(
        name,
        "flag flags status note notes footnote footnotes comment comments remark remarks updated update release released",
    )
}

/// Whether a metadata row's label announces the identifiers of the series below.
pub fn names_identifier(label: &str) -> bool {
    let is_acronym = label.ends_with("ID") && !label.contains(' ');
    is_acronym
        || words(label).all(|word| word.is_in("series id code key identifier mnemonic")) && !label.is_empty()
}

/// Whether a row's label marks a sum or mean of other rows.
pub fn names_total(label: &str) -> bool {
    let mut telling = words(label).filter(|word| !word.is_in("grand"));
    telling.next().is_some_and(|word| {
        word.is_in("total totals sum subtotal average mean summe gesamt insgesamt totale totaal")
    }) && telling.next().is_none()
}
