//! The selector grammar.

use sente_kernel::{Result, error};

const MAX_BYTES: usize = 4096;
const MAX_NESTING: usize = 16;

/// A union of branches.
#[derive(Debug, PartialEq)]
pub struct Selector(pub Vec<Vec<Compound>>);

/// What one node must be, and how it relates to the node of the compound before.
#[derive(Debug, Default, PartialEq)]
pub struct Compound {
    pub is_direct_child: bool,
    pub tag: Option<String>,
    pub id: Option<String>,
    pub classes: Vec<String>,
    /// Applied in order, so a position counts among what the earlier ones have left.
    pub filters: Vec<Filter>,
}

#[derive(Debug, PartialEq)]
pub enum Filter {
    /// Without a comparison, the attribute must be set and not `false`.
    Attribute(String, Option<(Operator, String)>),
    Position(Position),
    Has(Selector),
    Not(Selector),
    /// A built-in or registered pseudo-class, with its argument.
    Pseudo(String, Option<String>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Position {
    /// Negative counts from the end.
    At(i64),
    Even,
    Odd,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operator {
    Equal,
    NotEqual,
    Less,
    Greater,
    AtMost,
    AtLeast,
}

const OPERATORS: [(&str, Operator); 7] = [
    ("!=", Operator::NotEqual),
    ("<=", Operator::AtMost),
    (">=", Operator::AtLeast),
    ("==", Operator::Equal),
    ("=", Operator::Equal),
    ("<", Operator::Less),
    (">", Operator::Greater),
];

impl Compound {
    /// Whether a match depends on which other nodes are being tested.
    pub fn is_positional(&self) -> bool {
        self.filters.iter().any(|filter| match filter {
            Filter::Position(_) => true,
            Filter::Not(inner) => inner.0.iter().flatten().any(Self::is_positional),
            _ => false,
        })
    }
}

/// Blank text selects nothing.
pub fn parse(source: &str) -> Result<Selector> {
    if source.len() > MAX_BYTES {
        return Err(error!(Limit, "a selector is longer than {MAX_BYTES} bytes"));
    }
    if source.trim().is_empty() {
        return Ok(Selector(Vec::new()));
    }
    let mut parser = Parser { source, rest: source };
    let selector = parser.selector(0)?;
    if parser.rest.is_empty() { Ok(selector) } else { Err(parser.expected("the end")) }
}

struct Parser<'a> {
    source: &'a str,
    rest: &'a str,
}

impl<'a> Parser<'a> {
    fn expected(&self, what: &str) -> sente_kernel::Error {
        let column = self.source[..self.source.len() - self.rest.len()].chars().count() + 1;
        error!(BadSelector, "expected {what} at character {column} of the selector '{}'", self.source)
    }

    fn eat(&mut self, token: &str) -> bool {
        self.rest.strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn require(&mut self, token: &str) -> Result<()> {
        self.skip_space();
        if self.eat(token) { Ok(()) } else { Err(self.expected(&format!("'{token}'"))) }
    }

    fn skip_space(&mut self) {
        self.rest = self.rest.trim_start();
    }

    fn take_while(&mut self, accepts: impl Fn(char) -> bool) -> &'a str {
        let taken;
        (taken, self.rest) = self.rest.split_at(self.rest.find(|c| !accepts(c)).unwrap_or(self.rest.len()));
        taken
    }

    fn name(&mut self, also: &str) -> Result<String> {
        let name = self.take_while(|c| c.is_alphanumeric() || "_-".contains(c) || also.contains(c));
        if name.is_empty() { Err(self.expected("a name")) } else { Ok(name.to_owned()) }
    }

    /// Quoted text, or whatever comes before `close`.
    fn literal(&mut self, close: char) -> Result<String> {
        self.skip_space();
        let Some(quote) = ["'", "\""].into_iter().find(|quote| self.eat(quote)) else {
            return Ok(self.take_while(|c| c != close).trim_end().to_owned());
        };
        let text = self.take_while(|c| !quote.contains(c)).to_owned();
        self.require(quote).map(|()| text)
    }

    fn selector(&mut self, nesting: usize) -> Result<Selector> {
        if nesting > MAX_NESTING {
            return Err(error!(Limit, "a selector nests more than {MAX_NESTING} deep"));
        }
        let mut branches = vec![self.branch(nesting)?];
        while self.eat(",") {
            branches.push(self.branch(nesting)?);
        }
        Ok(Selector(branches))
    }

    fn branch(&mut self, nesting: usize) -> Result<Vec<Compound>> {
        let mut compounds = Vec::new();
        self.skip_space();
        while compounds.is_empty() || !(self.rest.is_empty() || self.rest.starts_with([',', ')'])) {
            let is_direct_child = !compounds.is_empty() && self.eat(">");
            self.skip_space();
            compounds.push(Compound { is_direct_child, ..self.compound(nesting)? });
            self.skip_space();
        }
        Ok(compounds)
    }

    fn compound(&mut self, nesting: usize) -> Result<Compound> {
        let mut compound = Compound::default();
        if !self.eat("*") && !self.rest.starts_with(['#', '.', '[', ':']) {
            compound.tag = Some(self.name("")?);
        }
        loop {
            if compound.id.is_none() && self.eat("#") {
                compound.id = Some(self.name("")?);
            } else if self.eat(".") {
                compound.classes.push(self.name("")?);
            } else if self.eat("[") {
                compound.filters.push(self.attribute()?);
            } else if self.eat(":") {
                compound.filters.push(self.pseudo_class(nesting)?);
            } else if self.rest.starts_with(|c: char| !c.is_whitespace() && !",)>".contains(c)) {
                return Err(self.expected("a space, ',' or '>'"));
            } else {
                return Ok(compound);
            }
        }
    }

    fn attribute(&mut self) -> Result<Filter> {
        self.skip_space();
        let key = self.name(".$")?;
        self.skip_space();
        let operator = OPERATORS.into_iter().find(|(token, _)| self.eat(token));
        let comparison = operator.map(|(_, operator)| self.literal(']').map(|value| (operator, value))).transpose()?;
        self.require("]").map(|()| Filter::Attribute(key, comparison))
    }

    fn pseudo_class(&mut self, nesting: usize) -> Result<Filter> {
        let name = self.name("")?;
        let has_argument = self.eat("(");
        let filter = match (name.as_str(), has_argument) {
            ("first", false) => Filter::Position(Position::At(0)),
            ("last", false) => Filter::Position(Position::At(-1)),
            ("even", false) => Filter::Position(Position::Even),
            ("odd", false) => Filter::Position(Position::Odd),
            ("eq", true) => {
                Filter::Position(Position::At(self.literal(')')?.parse().map_err(|_| self.expected("a whole number"))?))
            }
            ("has", true) => Filter::Has(self.selector(nesting + 1)?),
            ("not", true) => Filter::Not(self.selector(nesting + 1)?),
            (_, true) => Filter::Pseudo(name, Some(self.literal(')')?)),
            (_, false) => Filter::Pseudo(name, None),
        };
        if has_argument {
            self.require(")")?;
        }
        Ok(filter)
    }
}

#[cfg(test)]
mod tests {
    use sente_kernel::Code;
    use sente_kernel::random::Rng;

    use super::*;

    #[test]
    fn spacing_and_quotes_do_not_change_the_meaning() {
        let tight = parse("enemy.враг>rect[hp<=3][kind=big one]:not(.a,#b),*").unwrap();
        let loose = parse(" enemy.враг > rect[ hp <= '3' ][kind=\"big one\"]:not( .a , #b ) , * ").unwrap();
        assert_eq!(tight, loose);
        assert_eq!(tight.0[0][1].filters[0], Filter::Attribute("hp".into(), Some((Operator::AtMost, "3".into()))));
        assert!(tight.0[0][1].is_direct_child);
    }

    #[test]
    fn faults_name_their_column() {
        for (source, column) in [("a >", 4), ("a,", 3), ("[hp", 4), ("я!", 2), (":eq(x)", 6), ("a)", 2), ("#a#b", 3)] {
            let error = parse(source).unwrap_err();
            assert_eq!(error.code, Code::BadSelector);
            assert!(error.message.contains(&format!("character {column} ")), "{source}: {}", error.message);
        }
        assert_eq!(parse(&":not(".repeat(100)).unwrap_err().code, Code::Limit);
    }

    #[test]
    fn random_text_is_parsed_or_refused() {
        let pieces = ["a", "ё", "#", ".", "[", "]", "=", "<", ":not(", ":eq(", ":x", ")", ",", " ", ">", "*", "'", "1"];
        let mut rng = Rng::new(7);
        let mut sample = || (0..=rng.below(9)).map(|_| pieces[rng.below(pieces.len())]).collect::<String>();
        let parsed: Vec<_> = (0..20_000).filter_map(|_| parse(&sample()).ok()).collect();
        assert!((1000..19_000).contains(&parsed.len()));
        assert!(parsed.iter().flat_map(|selector| &selector.0).all(|branch| !branch[0].is_direct_child));
    }
}
