//! What MathJax accepts must come out like its plainer spelling, and no input may panic.

use super::{Typesetter, check_preamble};

fn convert(tex: &str) -> Result<String, String> {
    Typesetter::default().convert(tex, true)
}

#[test]
fn other_spellings_give_the_same_mathml() {
    for (written, plain) in [
        (r"a \hbox{ for } b", r"a \text{ for } b"),
        (r"\mbox{if $x>0$ and \bf y}", r"{\text{if }{x>0}\text{ and }\textbf{y}}"),
        (r"\text{a_b & 5% #1}", r"\text{a\_b \& 5\% \#1}"),
        (r"{a \over b}", r"\frac{a}{b}"),
        (r"{n \choose k}", r"\binom{n}{k}"),
        (r"{n \atopwithdelims[] k}", r"\genfrac[]{0pt}{}{n}{k}"),
        (r"{a \above 2pt b}", r"\genfrac{}{}{2pt}{}{a}{b}"),
        (r"\root 3 \of x", r"\sqrt[3]{x}"),
        (r"\buildrel d \over =", r"\stackrel{d}{=}"),
        (r"\alpha*b", r"\alpha * b"),
        (r"\left<a\right>", r"\left\langle a\right\rangle"),
        (r"\pmatrix{a & b \cr c & d \cr}", r"\begin{pmatrix}a&b\\c&d\end{pmatrix}"),
        (r"\cases{1 & if $x$}", r"\begin{cases}1&\text{ if $x$}\end{cases}"),
        (r"a &= b \\[2pt] &= c", r"\begin{aligned}a&=b\\&=c\end{aligned}"),
        ("a &= b\n\nc &= d", r"\begin{aligned}a&=b\\c&=d\end{aligned}"),
        ("a\n\nb", r"\begin{gathered}a\\b\end{gathered}"),
        (r"a &= \begin{matrix}1\\2\end{matrix}", r"\begin{split}a&=\begin{matrix}1\\2\end{matrix}\end{split}"),
        (r"\begin{alignat}{1}a&=b\label{x}\nonumber\end{alignat}", r"\begin{aligned}[t]a&=b\end{aligned}"),
        (r"\begin{eqnarray*}a&=&b\end{eqnarray*}", r"\begin{darray}{rcl}a&=&b\end{darray}"),
        (r"\begin{array}{@{}*{2}{c}}a&b\end{array}", r"\begin{array}{cc}a&b\end{array}"),
        (r"\tag{7} a", r"{a}\qquad\text{(7)}"),
        (r"\mathop{X}\limits_a^b", r"\mathop{\overset{b}{\underset{a}{X}}}\nolimits"),
        (r"\textcolor{#f00}{a}", r"{\color[RGB]{255,0,0}a}"),
        (r"\unicode{x3B1}", "α"),
        ("a % b\n+ c", "a+c"),
        (r"\newcommand{\p}[2][x]{#1^#2}\p2\p[y]3", "x^2y^3"),
        (r"\def\p#1:#2;{#2#1}\p ab:c;", "cab"),
        (r"\let\old=\phi\renewcommand\phi{\old_1}\phi", r"\phi_1"),
        (r"\DeclareMathOperator*{\best}{best}\best_x", r"\operatorname*{best}_x"),
        (r"\newenvironment{v}{\begin{bmatrix}}{\end{bmatrix}}\begin{v}a\end{v}", r"\begin{bmatrix}a\end{bmatrix}"),
    ] {
        assert!(convert(plain).is_ok(), "{plain}: {:?}", convert(plain));
        assert_eq!(convert(written), convert(plain), "{written}");
    }
}

#[test]
fn a_fraction_ends_with_its_cell() {
    let mathml = convert(r"\begin{matrix}a \over b & c\end{matrix}").unwrap();
    assert!(mathml.contains("</mfrac></mtd><mtd><mi>c</mi>"), "{mathml}");
}

#[test]
fn every_builtin_macro_can_be_typeset() {
    for definition in include_str!("builtin.tex").lines().filter_map(|line| line.strip_prefix(r"\def")) {
        let (head, _) = definition.split_once('{').unwrap();
        let call = (1..=4).fold(head.to_owned(), |call, number| call.replace(&format!("#{number}"), "{red}"));
        assert!(convert(&format!("{call} x")).is_ok(), "{call}: {:?}", convert(&format!("{call} x")));
    }
}

#[test]
fn a_fault_is_named() {
    for (tex, cause) in [
        (r"\frac{1}{", "a `{` is never closed"),
        (r"a}", "a `}` closes nothing"),
        (r"\frak x \nosuch", r"unknown command `\nosuch`"),
        (r"\begin{tabular}a\end{tabular}", "unknown environment `tabular`"),
        (r"\begin{split}a\end{align}", r"`\begin{split}` is closed by `\end{align}`"),
        (r"{a & b}", r"`&` stands outside an alignment; write `\&` for the sign"),
        (r"\hbox", r"`\hbox` lacks an argument"),
        (r"\def\a{\a\a}\a", "it is longer than 8000 bytes, or a macro expands to itself"),
        (r"\def\a#1{\a{{#1}}}\a x", "it is nested more than 50 levels deep"),
    ] {
        assert_eq!(convert(tex), Err(cause.to_owned()), "{tex}");
    }
    assert_eq!(check_preamble(r"\def\a{b} \usepackage{c}"), Err(r"`\usepackage` is no part of a definition".into()));
}

#[test]
fn long_chains_fit_the_stack() {
    let run = || {
        for (open, close) in
            [(r"\hat", ""), ("x^", ""), (r"\left(", r"\right)"), (r"\begin{equation}", r"\end{equation}")]
        {
            let converts = |count| convert(&format!("{} x{}", open.repeat(count), close.repeat(count))).is_ok();
            assert!(converts(1));
            converts(500);
            converts(1_590);
            assert!(!converts(100_000));
        }
    };
    std::thread::Builder::new().stack_size(crate::STACK_BYTES).spawn(run).unwrap().join().unwrap();
}

#[test]
fn random_formulas_never_reach_a_panic_of_the_converter() {
    const PIECES: &str = r"a 1 + = ( ) [ ] | < ' _ ^ & $ * ~ #1 é \\ \over \choose \atop \above 2pt \left( \right) \middle|
        \big \rm \bf \color{red} \displaystyle \frac \sqrt \hat \not \sum \limits \mathop \operatorname \text \hbox \hline
        \tag \mathbf \overset \underbrace \boxed \def\m \m \, \' \pmod \genfrac \sideset \xrightarrow \kern \mathrel \end";
    const WRAPPERS: [(&str, &str); 6] = [
        ("{", "}"),
        (r"\left[", r"\right."),
        (r"\begin{pmatrix}", r"\end{pmatrix}"),
        (r"\begin{align}", r"\end{align}"),
        (r"\begin{array}{c|l}", r"\end{array}"),
        (r"\text{", "}"),
    ];
    let pieces: Vec<&str> = PIECES.split_whitespace().collect();
    let number = |name, default| std::env::var(name).map_or(default, |value: String| value.parse().unwrap());
    let mut random = fastrand::Rng::with_seed(number("DOCSBUILD_FUZZ_SEED", 1));
    for _ in 0..number("DOCSBUILD_FUZZ_PAGES", 300) * 100 {
        let mut tex = String::new();
        for _ in 0..random.usize(1..9) {
            let piece = pieces[random.usize(..pieces.len())];
            let (open, close) = WRAPPERS[random.usize(..WRAPPERS.len())];
            tex = match random.u8(..5) {
                0 => format!("{open}{tex}{close}"),
                1 | 2 => format!("{piece} {tex}"),
                _ => format!("{tex} {piece}"),
            };
        }
        let result = Typesetter::default().convert(&tex, random.bool());
        assert_ne!(result, Err("the converter fails on it".to_owned()), "{tex}");
    }
}
