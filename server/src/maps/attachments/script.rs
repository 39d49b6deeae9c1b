//! Finds the relative specifiers of a JavaScript module's imports.

/// Returns each string literal that starts with `./` or `../`, and follows `from`, `import` or `import(`.
pub fn find_import_urls(script: &str) -> Vec<String> {
    let mut urls = Vec::new();
    for (index, quote) in script.match_indices(['"', '\'']) {
        let suffix = &script[index + 1..];
        if !suffix.starts_with("./") && !suffix.starts_with("../") {
            continue;
        }
        let prefix = script[..index].trim_end();
        if (prefix.ends_with("from") || prefix.trim_end_matches(['(', ' ']).ends_with("import"))
            && let Some((url, _)) = suffix.split_once(quote)
        {
            urls.push(url.to_owned());
        }
    }
    urls
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_relative_imports_are_found() {
        let script = r#"import {a} from "./a.js"; import'../b.js'; export * from './c.js'; await import ("./d.js");
            import e from "package"; Array.from("./f.js"); const path = "./g.js";"#;
        assert_eq!(find_import_urls(script), ["./a.js", "../b.js", "./c.js", "./d.js"]);
    }
}
