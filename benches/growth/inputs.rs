//! The generated projects. To add one, write a function that gives its files, and a row for it.

/// Each file's path from the project root, and its text.
type Files = Vec<(String, String)>;

pub struct Row {
    pub name: &'static str,
    pub files: fn(usize) -> Files,
    /// The smaller of the two sizes. It should cost well more than starting the program.
    pub size: usize,
    pub command: &'static [&'static str],
    /// The exit status that shows the command to have done the intended work.
    pub status: i32,
    pub runs_doxygen: bool,
}

/// What a row leaves out.
const USUAL: Row =
    Row { name: "", files: |_| Files::new(), size: 500, command: &["build"], status: 0, runs_doxygen: false };
const CHECK: &[&str] = &["check"];
const FIX: &[&str] = &["check", "--fix"];

pub const ROWS: &[Row] = &[
    Row { name: "redirects-broken", files: broken_redirects, command: CHECK, status: 1, ..USUAL },
    Row { name: "redirects-chained", files: chained_redirects, ..USUAL },
    Row { name: "fix-typos", files: mistyped_entries, size: 300, command: FIX, ..USUAL },
    Row { name: "fix-renamed-folder", files: renamed_folder, size: 300, command: FIX, status: 1, ..USUAL },
    Row {
        name: "mv-linked-page",
        files: linked_page,
        size: 200,
        command: &["mv", "docs/lid.md", "docs/cover.md"],
        ..USUAL
    },
    Row { name: "install", files: linked_page, size: 200, command: &["install", "--prefix", "stage"], ..USUAL },
    Row { name: "toc-entries", files: external_toc, command: CHECK, ..USUAL },
    Row { name: "toctree-cycles", files: toctree_cycles, command: CHECK, status: 1, ..USUAL },
    Row { name: "unknown-roles", files: unknown_roles, size: 2_000, command: CHECK, ..USUAL },
    Row { name: "c-functions", files: c_functions, ..USUAL },
    Row { name: "cpp-functions-one-name", files: cpp_functions, ..USUAL },
    Row { name: "doxygenfunction", files: embedded_functions, runs_doxygen: true, ..USUAL },
    Row { name: "literalinclude-slices", files: included_slices, size: 300, command: CHECK, ..USUAL },
];

pub const SINCE: Row =
    Row { name: "since", files: pages_with_old_warnings, size: 2_000, command: &["check", "--since", "HEAD"], ..USUAL };

const GLOB_INDEX: &str = "# Home\n\n```{toctree}\n:glob:\n*\n```\n";

fn file(path: impl Into<String>, text: impl Into<String>) -> (String, String) {
    (path.into(), text.into())
}

fn repeated(count: usize, text: impl Fn(usize) -> String) -> String {
    (0..count).map(text).collect()
}

fn index(body: &str) -> (String, String) {
    file("docs/index.md", format!("# Home\n\n{body}"))
}

/// Ten letters, unlike those for any other number.
fn word(number: usize) -> String {
    let mut random = fastrand::Rng::with_seed(number as u64);
    (0..10).map(|_| random.lowercase()).collect()
}

fn broken_redirects(count: usize) -> Files {
    let redirects = repeated(count, |n| format!("old{n} = \"missing{n}\"\n"));
    vec![index(""), file("docs/docsbuild.toml", format!("[redirects]\n{redirects}"))]
}

fn chained_redirects(count: usize) -> Files {
    let redirects = repeated(count, |n| format!("\"v{n}.html\" = \"v{}\"\n", n + 1));
    vec![index(""), file("docs/docsbuild.toml", format!("[redirects]\n{redirects}v{count} = \"index\"\n"))]
}

/// Pages in `docs/parts`, and an index that calls each by `entry`.
fn listed_as(count: usize, entry: fn(&str) -> String) -> Files {
    let entries = repeated(count, |n| entry(&word(n)) + "\n");
    let mut files = vec![index(&format!("```{{toctree}}\n{entries}```\n"))];
    files.extend((0..count).map(|n| file(format!("docs/parts/{}.md", word(n)), "# Part\n")));
    files
}

fn mistyped_entries(count: usize) -> Files {
    listed_as(count, |name| format!("parts/{name}s"))
}

fn renamed_folder(count: usize) -> Files {
    listed_as(count, |name| format!("before/{name}"))
}

fn linked_page(count: usize) -> Files {
    let mut files = vec![file("docs/index.md", GLOB_INDEX), file("docs/lid.md", "# Lid\n")];
    files.extend((0..count).map(|n| file(format!("docs/part{n}.md"), "# Part\n\nSee [](lid.md).\n")));
    files
}

fn external_toc(count: usize) -> Files {
    let entries = repeated(count, |n| format!("- file: part{n}\n  title: Part {n}\n"));
    let mut files = vec![index(""), file("docs/_toc.yml", format!("root: index\nentries:\n{entries}"))];
    files.extend((0..count).map(|n| file(format!("docs/part{n}.md"), "# Part\n")));
    files
}

/// Every page lists the root page.
fn toctree_cycles(count: usize) -> Files {
    let mut files = vec![file("docs/index.md", GLOB_INDEX)];
    files.extend((0..count).map(|n| file(format!("docs/part{n}.md"), "# Part\n\n```{toctree}\nindex\n```\n")));
    files
}

fn unknown_roles(count: usize) -> Files {
    vec![index(&repeated(count, |n| format!("{{sip}}`cup {n}`\n\n")))]
}

fn c_functions(count: usize) -> Files {
    vec![index(&repeated(count, |n| {
        format!("```{{c:function}} int boil{n}(int)\nSee {{c:func}}`boil{}`.\n```\n\n", n / 2)
    }))]
}

fn cpp_functions(count: usize) -> Files {
    vec![index(&repeated(count, |n| {
        format!("```{{cpp:function}} int pot{n}::fill(Cup{n} cup)\nSee {{cpp:func}}`fill`.\n```\n\n")
    }))]
}

fn embedded_functions(count: usize) -> Files {
    let declarations = repeated(count, |n| format!("/** Pours. */\nvoid pour{n}(void);\n"));
    vec![
        index(&repeated(count, |n| format!("```{{doxygenfunction}} pour{n}\n```\n\n"))),
        file("docs/Doxyfile", "INPUT = ../include\n"),
        file("include/kettle.h", format!("/** @file */\n{declarations}")),
    ]
}

/// Each page quotes its own stretch of one file.
fn included_slices(count: usize) -> Files {
    let code = repeated(count, |n| format!("// begin {n}.\n{}// end {n}.\n", "boil();\n".repeat(10)));
    let page =
        |n| format!("# Part\n\n```{{literalinclude}} all.c\n:start-after: begin {n}.\n:end-before: end {n}.\n```\n");
    let mut files = vec![file("docs/index.md", GLOB_INDEX), file("docs/all.c", code)];
    files.extend((0..count).map(|n| file(format!("docs/part{n}.md"), page(n))));
    files
}

fn pages_with_old_warnings(count: usize) -> Files {
    let page = |number: usize| {
        let section = |part| {
            format!("## Part {part}\n\nSome *words* of page {number}, and [a link](index.md).\n\n- One\n- Two\n\n")
        };
        let warning = if number.is_multiple_of(20) { "{odd}`role`\n" } else { "" };
        file(format!("docs/p{number}.md"), format!("# Page\n\n{}{warning}", (0..30).map(section).collect::<String>()))
    };
    (0..count).map(page).chain([file("docs/index.md", GLOB_INDEX)]).collect()
}
