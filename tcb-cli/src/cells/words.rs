//! What spreadsheets write in each language, and what keyboards and web pages put into cells.

use std::borrow::Cow;

/// Excel's TRUE and FALSE, in English and then in its other languages.
const BOOLS: &[[&str; 2]] = &[
    ["TRUE", "FALSE"],
    ["WAHR", "FALSCH"],
    ["VRAI", "FAUX"],
    ["VERDADERO", "FALSO"],
    ["VERDADEIRO", "FALSO"],
    ["VERO", "FALSO"],
    ["CERT", "FALS"],
    ["WAAR", "ONWAAR"],
    ["SANT", "FALSKT"],
    ["SAND", "FALSK"],
    ["SANN", "USANN"],
    ["TOSI", "EPÄTOSI"],
    ["PRAWDA", "FAŁSZ"],
    ["PRAVDA", "NEPRAVDA"],
    ["IGAZ", "HAMIS"],
    ["DOĞRU", "YANLIŞ"],
    ["ИСТИНА", "ЛОЖЬ"],
    ["ІСТИНА", "ХИБНІСТЬ"],
];

/// The value of TRUE or FALSE in any of those languages, in capitals as a spreadsheet saves it.
pub fn saved_bool(text: &str) -> Option<bool> {
    BOOLS.iter().find_map(|words| words.iter().position(|&word| word == text)).map(|index| index == 0)
}

/// Error values after their `#`: Excel's, Google's, and the translations of the common ones.
const ERRORS: &str = "N/A REF! VALUE! DIV/0! NAME? NUM! NULL! SPILL! CALC! FIELD! BLOCKED! CONNECT! BUSY! UNKNOWN! \
    PYTHON! GETTING_DATA ERROR! NV BEZUG! WERT! ZAHL! VALEUR! NOM? NOMBRE! NUL! N/D ¡REF! ¡VALOR! ¡DIV/0! ¿NOMBRE? \
    ¡NUM! ¡NULO! VALOR! NOME? NÚM! RIF! VALORE! N/B VERW! WAARDE! DEEL/0! NAAM? GETAL! ADR! ARG! DZIEL/0! NAZWA? \
    LICZBA! N/D! SAKNAS! REFERENS! VÄRDEFEL! I/T Н/Д ССЫЛКА! ЗНАЧ! ДЕЛ/0! ИМЯ? ЧИСЛО! 名前? 値! 参照! 名称? 이름?";

/// Whether a spreadsheet writes this for a formula that failed.
pub fn is_error_value(text: &str) -> bool {
    let text = text.trim_matches(' ');
    // LibreOffice numbers the errors that Excel lacks.
    let is_numbered = |number: &str| number.len() == 3 && number.parse::<u16>().is_ok();
    text.strip_prefix('#').is_some_and(|name| ERRORS.split(' ').any(|error| error == name))
        || text.strip_prefix("Err:").is_some_and(is_numbered)
}

/// `text` with ASCII for the full-width digits, letters and signs of East Asian keyboards.
pub fn narrowed(text: &str) -> Cow<'_, str> {
    let narrow = |c: char| match c {
        '\u{ff01}'..='\u{ff5e}' => char::from((u32::from(c) - 0xfee0) as u8),
        '\u{3000}' => ' ',
        other => other,
    };
    if text.chars().all(|c| narrow(c) == c) { text.into() } else { text.chars().map(narrow).collect() }
}

/// Whether the character takes no room where it is shown.
pub fn is_invisible(c: char) -> bool {
    let is_format =
        matches!(c, '\u{ad}' | '\u{61c}' | '\u{180e}' | '\u{3164}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}')
            || matches!(c, '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{206f}');
    is_format || (c.is_control() && !c.is_whitespace())
}

/// If `text` has an invisible character, the rest of a sentence about it that names the first.
pub fn invisible_character(text: &str) -> Option<String> {
    let found = text.chars().find(|&c| is_invisible(c))?;
    let name = match found {
        '\u{ad}' => ", a soft hyphen",
        '\u{200b}' | '\u{2060}' => ", a zero-width space",
        '\u{200c}' | '\u{200d}' => ", a zero-width joiner",
        '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => {
            ", a mark of direction"
        }
        '\u{feff}' => ", a byte order mark",
        _ => "",
    };
    Some(format!("holds the invisible character U+{:04X}{name}: type the cell again", u32::from(found)))
}
