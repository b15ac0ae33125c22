//! RmlUi's data expressions, from text to a tree.

use crate::css::sheet::brief;
use crate::limits::{MAX_NESTING, MAX_VALUE_BYTES};
use crate::markup::unescape;
use crate::{Data, Name};

/// A chain of operators nests to the left, so this bounds the depth of the tree.
const MAX_OPERATORS: usize = 200;
/// From the loosest. Where one starts another, the longer is first.
const OPERATORS: [&[&str]; 4] = [&["&&", "||"], &["==", "!=", "<=", ">=", "<", ">"], &["+", "-"], &["*", "/"]];
pub(crate) const FUNCTIONS: [&str; 4] = ["to_lower", "to_upper", "round", "format"];

#[derive(Debug)]
pub(crate) enum Expression {
    Literal(Data),
    Name(Name),
    /// Of the first, by the second.
    Child(Box<[Expression; 2]>),
    Not(Box<Expression>),
    Binary(&'static str, Box<[Expression; 2]>),
    Choice(Box<[Expression; 3]>),
    Call(Name, Vec<Expression>),
    /// Text, put together from its pieces.
    Pieces(Vec<Expression>),
}

#[derive(Debug)]
pub(crate) enum Statement {
    Assign(Expression, Expression),
    Call(Name, Vec<Expression>),
}

type Parsed<T = Expression> = Result<T, String>;

pub(crate) fn expression(text: &str) -> Parsed {
    whole(text, Reader::expression)
}

/// Assignments and calls, between semicolons.
pub(crate) fn statements(text: &str) -> Parsed<Vec<Statement>> {
    whole(text, |reader| {
        let mut statements = Vec::new();
        while !reader.rest.trim().is_empty() {
            let (start, name) = (reader.rest, reader.name()?);
            statements.push(if reader.eat("(") {
                Statement::Call(name, reader.arguments()?)
            } else if reader.rest.trim().is_empty() || reader.rest.trim().starts_with(';') {
                Statement::Call(name, Vec::new())
            } else {
                reader.rest = start;
                let target = reader.operand()?;
                reader.expect("=")?;
                Statement::Assign(target, reader.expression()?)
            });
            reader.eat(";");
        }
        Ok(statements)
    })
}

/// Markup's text, with expressions between `{{` and `}}`.
pub(crate) fn pieces(mut text: &str) -> Parsed {
    let (mut pieces, literal) = (Vec::new(), |text| Expression::Literal(Data::Text(unescape(text).into())));
    while let Some((before, rest)) = text.split_once("{{") {
        let (inside, after) = rest.split_once("}}").ok_or("{{ is never closed")?;
        pieces.extend([literal(before), expression(&unescape(inside))?]);
        text = after;
    }
    pieces.push(literal(text));
    Ok(Expression::Pieces(pieces))
}

fn whole<'a, T>(text: &'a str, read: impl FnOnce(&mut Reader<'a>) -> Parsed<T>) -> Parsed<T> {
    let mut reader = Reader { rest: text, depth: 0, n_operators: 0 };
    let parsed = if text.len() > MAX_VALUE_BYTES { Err("it is too long".into()) } else { read(&mut reader) };
    let parsed =
        parsed.and_then(|parsed| if reader.rest.trim().is_empty() { Ok(parsed) } else { Err(reader.wants("the end")) });
    parsed.map_err(|cause| format!("cannot read '{}': {cause}", brief(text.trim())))
}

struct Reader<'a> {
    rest: &'a str,
    depth: usize,
    n_operators: usize,
}

impl Reader<'_> {
    fn wants(&self, what: &str) -> String {
        format!("expected {what} at '{}'", brief(self.rest.trim()))
    }

    fn eat(&mut self, token: &str) -> bool {
        self.rest.trim_start().strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn expect(&mut self, token: &str) -> Parsed<()> {
        if self.eat(token) { Ok(()) } else { Err(self.wants(token)) }
    }

    fn take_while(&mut self, goes_on: impl Fn(char) -> bool) -> &str {
        let (rest, taken);
        rest = self.rest.trim_start();
        (taken, self.rest) = rest.split_at(rest.find(|character| !goes_on(character)).unwrap_or(rest.len()));
        taken
    }

    fn name(&mut self) -> Parsed<Name> {
        let name = Name::new(self.take_while(|character| character.is_alphanumeric() || character == '_'));
        if name.is_empty() { Err(self.wants("a name")) } else { Ok(name) }
    }

    fn count(&mut self, expression: Expression) -> Parsed {
        self.n_operators += 1;
        if self.n_operators > MAX_OPERATORS { Err("it is too long".into()) } else { Ok(expression) }
    }

    fn deeper(&mut self, read: fn(&mut Self) -> Parsed) -> Parsed {
        self.depth += 1;
        let inner = if self.depth > MAX_NESTING { Err("it nests too deep".into()) } else { read(self) };
        self.depth -= 1;
        inner
    }

    /// After the `(`.
    fn arguments(&mut self) -> Parsed<Vec<Expression>> {
        let mut arguments = Vec::new();
        while !self.eat(")") {
            if !arguments.is_empty() {
                self.expect(",")?;
            }
            arguments.push(self.deeper(Self::expression)?);
        }
        Ok(arguments)
    }

    fn call(&mut self, name: Name, arguments: Vec<Expression>) -> Parsed {
        if !FUNCTIONS.contains(&name.as_str()) {
            return Err(format!("{name} is none of the functions {}", FUNCTIONS.join(", ")));
        }
        self.count(Expression::Call(name, arguments))
    }

    fn expression(&mut self) -> Parsed {
        let mut left = self.binary(0)?;
        loop {
            left = if self.eat("?") {
                let when_true = self.deeper(Self::expression)?;
                self.expect(":")?;
                Expression::Choice([left, when_true, self.deeper(Self::expression)?].into())
            } else if self.eat("|") {
                let name = self.name()?;
                let more = if self.eat("(") { self.arguments()? } else { Vec::new() };
                self.call(name, std::iter::once(left).chain(more).collect())?
            } else {
                return Ok(left);
            };
        }
    }

    fn binary(&mut self, level: usize) -> Parsed {
        let Some(operators) = OPERATORS.get(level) else { return self.operand() };
        let mut left = self.binary(level + 1)?;
        while let Some(operator) = operators.iter().find(|operator| self.eat(operator)) {
            let right = self.binary(level + 1)?;
            left = self.count(Expression::Binary(operator, [left, right].into()))?;
        }
        Ok(left)
    }

    fn operand(&mut self) -> Parsed {
        if self.eat("!") {
            return Ok(Expression::Not(self.deeper(Self::operand)?.into()));
        } else if self.eat("-") {
            return Ok(Expression::Binary("-", [Expression::Literal(0.0.into()), self.deeper(Self::operand)?].into()));
        } else if self.eat("(") {
            let inner = self.deeper(Self::expression)?;
            return self.expect(")").map(|()| inner);
        } else if self.eat("'") {
            return self.quoted();
        } else if self.rest.trim_start().starts_with(|first: char| first.is_ascii_digit()) {
            let number = self.take_while(|character| character.is_ascii_digit() || character == '.').parse::<f64>();
            return number.map(|number| Expression::Literal(number.into())).map_err(|_| self.wants("a number"));
        }
        let mut value = match self.name()? {
            name if name == "true" || name == "false" => Expression::Literal(Data::Bool(name == "true")),
            name if self.eat("(") => return self.arguments().and_then(|arguments| self.call(name, arguments)),
            name => Expression::Name(name),
        };
        loop {
            let key = if self.eat(".") {
                Expression::Literal(Data::Text(self.name()?))
            } else if self.eat("[") {
                self.deeper(Self::expression).and_then(|key| self.expect("]").map(|()| key))?
            } else {
                return Ok(value);
            };
            value = self.count(Expression::Child([value, key].into()))?;
        }
    }

    /// After the opening quote.
    fn quoted(&mut self) -> Parsed {
        let (mut text, mut characters) = (String::new(), self.rest.chars());
        while let Some(character) = characters.next() {
            if character == '\'' {
                self.rest = characters.as_str();
                return Ok(Expression::Literal(Data::Text(text.into())));
            }
            let is_escape = character == '\\' && characters.as_str().starts_with(['\'', '\\']);
            text.extend(if is_escape { characters.next() } else { Some(character) });
        }
        Err(self.wants("a closing quote"))
    }
}
