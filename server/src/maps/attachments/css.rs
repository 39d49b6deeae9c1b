//! Finds the URLs in CSS: those in `url()`, and the strings of `@import` and `image-set()`.

use std::iter::Peekable;
use std::str::Chars;

type CharStream<'a> = Peekable<Chars<'a>>;

/// Returns the URLs in `css` with their escapes decoded. Comments and other strings are skipped.
pub fn find_css_urls(css: &str) -> Vec<String> {
    let mut urls = Vec::new();
    let mut characters = css.chars().peekable();
    // The latest identifier, with its `@`, in lower case. Whitespace and comments after it do not clear it.
    let mut identifier = String::new();
    let mut is_identifier_complete = false;
    // For each open parenthesis, whether a string directly inside it is a URL.
    let mut function_stack = Vec::new();
    while let Some(character) = characters.next() {
        match character {
            '/' if characters.next_if_eq(&'*').is_some() => skip_comment(&mut characters),
            _ if character.is_whitespace() => is_identifier_complete = true,
            _ if character.is_alphanumeric() || matches!(character, '@' | '-' | '_') => {
                if std::mem::take(&mut is_identifier_complete) {
                    identifier.clear();
                }
                identifier.push(character.to_ascii_lowercase());
            }
            _ => {
                match character {
                    '"' | '\'' => {
                        let string = read_until(&mut characters, character);
                        if identifier == "@import" || function_stack.last() == Some(&true) {
                            urls.push(string);
                        }
                    }
                    '(' if identifier == "url" && !is_string_next(&mut characters) => {
                        urls.push(read_until(&mut characters, ')'));
                    }
                    '(' => function_stack.push(identifier == "url" || identifier.ends_with("image-set")),
                    ')' => drop(function_stack.pop()),
                    '\\' => drop(characters.next()),
                    _ => {}
                }
                identifier.clear();
            }
        }
    }
    urls
}

fn skip_comment(characters: &mut CharStream) {
    while let Some(character) = characters.next() {
        if character == '*' && characters.next_if_eq(&'/').is_some() {
            return;
        }
    }
}

/// Skips whitespace, and returns whether a quote follows it.
fn is_string_next(characters: &mut CharStream) -> bool {
    while characters.next_if(|character| character.is_whitespace()).is_some() {}
    matches!(characters.peek(), Some('"' | '\''))
}

/// Consumes `terminator`, and returns the text before it. An unescaped line break terminates the text too.
fn read_until(characters: &mut CharStream, terminator: char) -> String {
    let mut text = String::new();
    while let Some(character) = characters.next() {
        match character {
            '\\' => text.extend(read_escape(characters)),
            _ if character == terminator || character == '\n' => break,
            _ => text.push(character),
        }
    }
    text
}

/// Decodes what follows a backslash: up to six hexadecimal digits and an optional space, or any one character.
fn read_escape(characters: &mut CharStream) -> Option<char> {
    let digits: String = std::iter::from_fn(|| characters.next_if(char::is_ascii_hexdigit)).take(6).collect();
    let Ok(code_point) = u32::from_str_radix(&digits, 16) else { return characters.next() };
    characters.next_if(|character| character.is_whitespace());
    char::from_u32(code_point)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn urls_are_found_in_every_notation() {
        let css = r#"@import"a.css"; @IMPORT /* c */ 'b.css' screen; @import url(c.css);
            p { background: red URL( "d (1).png" ), url(e\ f.png), url(caf\e9 .png);
                mask: -webkit-image-set("g.avif" type("image/avif"), url(h.png) 2x) }"#;
        assert_eq!(
            find_css_urls(css),
            ["a.css", "b.css", "c.css", "d (1).png", "e f.png", "café.png", "g.avif", "h.png"]
        );
    }

    #[test]
    fn comments_and_other_strings_are_skipped() {
        let css = "/* url(a.png) **/ p { content: \"url(b.png)\"; font: 'unclosed\n; src: url(c.woff) format('woff') }
            .it\\'s { top: curl(d.png); cursor: url(e.png) } /* url(f.png)";
        assert_eq!(find_css_urls(css), ["c.woff", "e.png"]);
    }
}
