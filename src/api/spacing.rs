//! Changes the spaces in Doxygen's code to those that people write.

/// `a< b >` becomes `a<b>`.
pub fn tidy(code: &str) -> String {
    code.replace("< ", "<").replace(" >", ">").replace(" ::", "::")
}

/// Like [`tidy`], but the comparisons `a < b` and `a > b` keep their spaces.
pub fn tidy_expression(code: &str) -> String {
    let mut tidied = String::with_capacity(code.len());
    let mut open_templates = 0;
    for word in code.split(' ') {
        let closes_template = word.starts_with('>') && open_templates > 0;
        let is_first_argument = tidied.ends_with('<') && !tidied.ends_with(" <") && !tidied.ends_with("<<");
        if !tidied.is_empty() && !closes_template && !is_first_argument {
            tidied.push(' ');
        }
        tidied += word;
        let opens_template = word.len() > 1 && word.ends_with('<') && !word.ends_with("<<");
        if opens_template {
            open_templates += 1;
        }
        if closes_template {
            let closing_brackets = word.chars().take_while(|c| *c == '>').count();
            open_templates -= closing_brackets.min(open_templates);
        }
    }
    tidied
}

/// `(int a=1)` becomes `(int a = 1)`.
pub fn with_spaced_defaults(parameters: &str) -> String {
    let mut spaced = String::with_capacity(parameters.len());
    let mut open_parentheses = 0;
    let mut is_in_string = false;
    for (at, character) in parameters.char_indices() {
        match character {
            '"' if !spaced.ends_with('\\') => is_in_string = !is_in_string,
            '(' if !is_in_string => open_parentheses += 1,
            ')' if !is_in_string => open_parentheses -= 1,
            _ => {}
        }
        let is_in_operator_or_literal =
            || spaced.ends_with(['=', '!', '<', '\'']) || parameters[at..].starts_with("==");
        let starts_default = character == '=' && open_parentheses == 1 && !is_in_string && !is_in_operator_or_literal();
        let is_second_space = character == ' ' && !is_in_string && spaced.ends_with(' ');
        if starts_default {
            spaced.truncate(spaced.trim_end().len());
            spaced += " = ";
        } else if !is_second_space {
            spaced.push(character);
        }
    }
    spaced
}
