use std::sync::Arc;

use super::grammar::{parse_declaration, parse_expression, parse_reference};
use super::{Domain, Kind, Lookup, Name, Query, Symbol, SymbolTable, Wanted};

/// A directive, a declaration, and the id that Sphinx 9.0 gives it.
const SPHINX_IDS: &str = include_str!("sphinx_ids.tsv");

fn rows() -> impl Iterator<Item = (Kind, &'static str, &'static str)> {
    SPHINX_IDS.lines().map(|line| {
        let [directive, text, id] = line.split('\t').collect::<Vec<_>>()[..] else { panic!("{line}") };
        let kind = match directive {
            "member" => Kind::Field,
            _ => [Kind::Function, Kind::Class, Kind::Union, Kind::Enum, Kind::Enumerator, Kind::Type, Kind::Concept]
                .into_iter()
                .find(|kind| kind.noun() == directive)
                .unwrap(),
        };
        (kind, text, id)
    })
}

fn symbol(domain: Domain, kind: Kind, text: &str) -> Symbol {
    let declaration = parse_declaration(text, domain, kind, &[]).unwrap_or_else(|error| panic!("{text}: {error:?}"));
    Symbol::declared(domain, kind, declaration.name.clone(), &declaration)
}

#[test]
fn ids_are_those_of_sphinx() {
    let mut differences = Vec::new();
    for (kind, text, id) in rows() {
        let ours = symbol(Domain::Cpp, kind, text).sphinx_anchors().remove(0);
        if ours != id {
            differences.push(format!("{text}\n  Sphinx: {id}\n  ours:   {ours}"));
        }
    }
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}

#[test]
fn the_declared_name_is_found_among_macros_and_declarators() {
    let cases = [
        (Domain::Cpp, Kind::Function, "A::operator bool()", "A::operator bool"),
        (Domain::Cpp, Kind::Function, "bool operator == (A, A)", "operator=="),
        (Domain::Cpp, Kind::Function, "HOST DEVICE explicit Pot(int) NOEXCEPT", "Pot"),
        (Domain::Cpp, Kind::Function, "DEPRECATED(\"no\") T get(T x)", "get"),
        (Domain::Cpp, Kind::Class, "template<class T> Vec< T,3 >", "Vec<T, 3>"),
        (Domain::C, Kind::Function, "API HANDLE WINAPI open(const char *RESTRICT new, int class)", "open"),
        (Domain::C, Kind::Function, "void f(int a[static 3], double complex z /* unused */);", "f"),
        (Domain::C, Kind::Type, "void (CALLBACK *on_full)(int)", "on_full"),
        (Domain::C, Kind::Type, "void (on_full)(int)", "on_full"),
        (Domain::C, Kind::Field, "union { int a; } kettle.state", "kettle.state"),
        (Domain::C, Kind::Macro, "LOG(format, args...)", "LOG"),
    ];
    for (domain, kind, text, name) in cases {
        assert_eq!(symbol(domain, kind, text).full_name(), name);
    }
}

#[test]
fn an_error_says_what_was_expected_where() {
    let error = |text: &str| parse_declaration(text, Domain::Cpp, Kind::Function, &[]).unwrap_err();
    assert_eq!(error("void f(int a int b)").at, 13);
    assert_eq!(error("void f(int a").message, "expected `,` or `)` at its end");
    assert_eq!(error("int count").message, "expected a list of parameters at its end");
    let nested = |depth: usize| format!("void f({}int{})", "A<".repeat(depth), ">".repeat(depth));
    assert!(parse_declaration(&nested(60), Domain::Cpp, Kind::Function, &[]).is_ok());
    assert_eq!(error(&nested(70)).message, "it is nested more than 64 levels deep");
    assert_eq!(error(&format!("void f({}", "A<".repeat(40))).message, "it can be read in too many ways");
}

#[test]
fn names_are_looked_up_from_the_scope_outwards() {
    let declarations = [
        (Kind::Class, "tea::Pot"),
        (Kind::Function, "tea::Pot::Pot(int cups)"),
        (Kind::Function, "void tea::Pot::fill(int)"),
        (Kind::Function, "void tea::Pot::fill(char) const"),
        (Kind::Function, "void tea::fill(double)"),
        (Kind::Class, "template<class T> tea::Cup"),
        (Kind::Class, "template<> tea::Cup<int>"),
        (Kind::Field, "int tea::Pot::@u::level"),
    ];
    let mut table = SymbolTable::default();
    for (index, (kind, text)) in declarations.into_iter().enumerate() {
        table.add(Arc::new(symbol(Domain::Cpp, kind, text)), index);
    }
    let find = |wanted, written: &str, scope: &str| match table.find(&Query::new(
        Some(Domain::Cpp),
        wanted,
        written,
        Arc::new(Name::split(scope)),
    )) {
        Lookup::Found(entry) => entry.place.to_string(),
        Lookup::Ambiguous(candidates) => format!("{} candidates", candidates.len()),
        Lookup::NoSuchOverload(_) => "no such overload".to_owned(),
        Lookup::Unknown => "unknown".to_owned(),
    };
    assert_eq!(find(Wanted::Any, "Pot", "tea::Pot"), "0");
    assert_eq!(find(Wanted::Kind(Kind::Function), "Pot", "tea::Pot"), "1");
    assert_eq!(find(Wanted::Any, "cups", "tea::Pot::Pot"), "1");
    assert_eq!(find(Wanted::Any, "fill()", "tea::Pot"), "2");
    assert_eq!(find(Wanted::Any, "fill", "tea"), "4");
    assert_eq!(find(Wanted::Any, "fill", ""), "2 candidates");
    assert_eq!(find(Wanted::Any, "void fill(char c) const", ""), "3");
    assert_eq!(find(Wanted::Any, "Pot::fill(long)", "tea"), "no such overload");
    assert_eq!(find(Wanted::Any, "Cup<char>", "tea"), "5");
    assert_eq!(find(Wanted::Any, "Cup<int>", "tea"), "6");
    assert_eq!(find(Wanted::Any, "Pot::level", ""), "7");
    assert_eq!(find(Wanted::NameInDeclaration, "Pot", ""), "unknown");
    assert_eq!(find(Wanted::Any, "::Pot", "tea"), "unknown");
}

fn rounds() -> u64 {
    std::env::var("DOCSBUILD_FUZZ_PAGES").map_or(3_000, |count| count.parse().unwrap())
}

/// Splits between words and signs, so that any piece can be dropped or repeated.
fn tokens(text: &str) -> Vec<&str> {
    text.split_inclusive(|c: char| !c.is_alphanumeric() && c != '_').collect()
}

#[test]
fn random_damage_gives_an_error_or_a_name_that_was_written() {
    let rows: Vec<_> = rows().collect();
    let mut pieces: Vec<&str> = rows.iter().flat_map(|(_, text, _)| tokens(text)).collect();
    pieces.extend(["é", "\\", "'", "\"", "/*", "@", "~", "#define "]);
    for seed in 0..rounds() {
        let mut random = fastrand::Rng::with_seed(seed);
        let (kind, text, _) = rows[random.usize(..rows.len())];
        let mut damaged = tokens(text);
        for _ in 0..random.usize(1..5) {
            let at = random.usize(..damaged.len());
            let replacement = (0..random.usize(1..3)).map(|_| pieces[random.usize(..pieces.len())]);
            damaged.splice(at..=at, replacement.collect::<Vec<_>>());
        }
        let damaged = damaged.concat();
        for domain in [Domain::C, Domain::Cpp] {
            let _ = (parse_expression(&damaged, domain), parse_reference(&damaged, domain));
            match parse_declaration(&damaged, domain, if random.u8(..10) == 0 { Kind::Macro } else { kind }, &[]) {
                Ok(declaration) => {
                    let last = &declaration.name.parts.last().unwrap().text;
                    assert!(last.starts_with("operator") || damaged.contains(last), "{damaged}");
                    let marks = &declaration.marks;
                    assert!(marks.iter().all(|mark| damaged.get(mark.range.clone()).is_some()), "{damaged}");
                    assert!(marks.windows(2).all(|pair| pair[0].range.end <= pair[1].range.start), "{damaged}");
                }
                Err(error) => assert!(damaged.is_char_boundary(error.at), "{damaged}"),
            }
        }
    }
}

#[test]
fn random_spacing_changes_no_id() {
    let mut random = fastrand::Rng::with_seed(1);
    for (kind, text, id) in rows().filter(|(_, text, _)| !text.contains('"')) {
        let mut spaced = String::new();
        for c in text.chars() {
            if matches!(c, ',' | '(' | ')' | ' ') && random.bool() {
                spaced += &format!(" {c}\n ");
            } else {
                spaced.push(c);
            }
        }
        assert_eq!(symbol(Domain::Cpp, kind, &spaced).sphinx_anchors()[0], id, "{spaced}");
    }
}
