//! Builds games from tokens, and checks each move as it comes.
//!
//! A node's properties may come in any order, so they are gathered first and applied when the node ends.

use std::borrow::Cow;

use super::decode::check_len;
use super::tokens::{Token, Tokens};
use super::{habits, meaning, values};
use crate::error::error;
use crate::game::add_child;
use crate::limits::{MAX_SGF_GAMES, MAX_SGF_NODES, MAX_SGF_PROPERTIES, MAX_SIZE};
use crate::{Code, Color, Error, Game, Move, MoveError, Node, NodeId, Position, Result, fixed_handicap};

/// Every game of a text, which holds at least one.
pub fn parse(text: &str) -> Result<Vec<Game>> {
    check_len(text.len())?;
    let mut tokens = Tokens::new(text);
    let mut games = Vec::new();
    let mut n_nodes_left = MAX_SGF_NODES;
    while tokens.enter_game()? {
        if games.len() == MAX_SGF_GAMES {
            return Err(tokens.blame(error!(Limit, "the file has over {MAX_SGF_GAMES} games")));
        }
        let game = Loader::new(text, n_nodes_left)?.load(&mut tokens)?;
        n_nodes_left = n_nodes_left.saturating_sub(game.n_nodes());
        games.push(game);
    }
    if games.is_empty() {
        return Err(error!(Syntax, "there is no SGF game here; one starts with (;").at(text, 0));
    }
    Ok(games)
}

struct Written<'a> {
    name: Cow<'a, str>,
    values: &'a str,
    offset: usize,
}

struct Loader<'a> {
    text: &'a str,
    nodes: Vec<Node>,
    max_nodes: usize,
    /// The newest node of the line being read, and the position after it.
    node: NodeId,
    position: Position,
    /// What the open node has said so far, with the offset of each move.
    moves: Vec<(Move, usize)>,
    properties: Vec<Written<'a>>,
    allows_suicide: bool,
    /// `HA`, until a stone is set up or played. If White then moves first, the file left the stones to be understood.
    implied_handicap: Option<u8>,
}

impl<'a> Loader<'a> {
    fn new(text: &'a str, max_nodes: usize) -> Result<Self> {
        Ok(Self {
            text,
            nodes: Vec::new(),
            max_nodes,
            node: NodeId::ROOT,
            position: Position::new(MAX_SIZE)?,
            moves: Vec::new(),
            properties: Vec::new(),
            allows_suicide: true,
            implied_handicap: None,
        })
    }

    fn load(mut self, tokens: &mut Tokens<'a>) -> Result<Game> {
        let mut forks: Vec<(NodeId, Position)> = Vec::new();
        let (mut is_in_node, mut follows_open) = (false, true);
        loop {
            let token = tokens.next()?;
            if is_in_node && !matches!(token, Token::Property { .. }) {
                self.end_node(&mut forks)?;
                is_in_node = false;
            }
            if self.nodes.len().max(forks.len()) > self.max_nodes {
                return Err(tokens.blame(error!(Limit, "the file has over {MAX_SGF_NODES} nodes")));
            }
            let is_open = matches!(token, Token::Open);
            match token {
                Token::Node => is_in_node = true,
                // The Nihon Ki-in leaves out the `;` after `(`.
                Token::Property { name, values } if is_in_node || follows_open => {
                    is_in_node = true;
                    self.gather(Written { name, values, offset: tokens.start }).map_err(|error| tokens.blame(error))?;
                }
                Token::Property { .. } => return Err(tokens.blame(error!(Syntax, "a ; is missing before this"))),
                Token::Open => forks.push((self.node, self.position)),
                Token::Close => match forks.pop() {
                    Some(fork) => (self.node, self.position) = fork,
                    None => return Ok(habits::finish(self.nodes, self.position.size())),
                },
            }
            follows_open = is_open;
        }
    }

    #[inline]
    fn gather(&mut self, written: Written<'a>) -> Result<()> {
        let mv = match written.name.as_bytes() {
            b"B" => Move { color: Color::Black, action: values::action(written.values)? },
            b"W" => Move { color: Color::White, action: values::action(written.values)? },
            b"RESIGN" => Move::resign(values::color(written.values)?),
            _ if self.properties.len() < MAX_SGF_PROPERTIES => {
                self.properties.push(written);
                return Ok(());
            }
            _ => return Err(error!(Limit, "the node has over {MAX_SGF_PROPERTIES} properties")),
        };
        if self.moves.len() == 2 {
            return Err(error!(Syntax, "a ; is missing before this move"));
        }
        self.moves.push((mv, written.offset));
        Ok(())
    }

    #[inline]
    fn end_node(&mut self, forks: &mut [(NodeId, Position)]) -> Result<()> {
        if self.nodes.is_empty() {
            self.start_root()?;
        } else {
            self.node = add_child(&mut self.nodes, self.node);
        }
        if !self.properties.is_empty() {
            self.apply_properties()?;
        }
        for index in 0..self.moves.len() {
            // Old files put a move on the root, or both players' moves on one node.
            if self.node == NodeId::ROOT || index > 0 {
                self.node = add_child(&mut self.nodes, self.node);
            }
            let (mv, offset) = self.moves[index];
            if let Some(n_stones) = self.implied_handicap.take()
                && mv.color == Color::White
                && mv.point().is_some()
            {
                self.place_handicap(n_stones).map_err(|error| error.at(self.text, offset))?;
                let stones = self.nodes[0].setup().expect("the handicap was just placed");
                forks.iter_mut().for_each(|(_, position)| position.set_up(stones));
            }
            self.play(mv).map_err(|reason| self.illegal(mv, reason).at(self.text, offset))?;
            self.nodes[self.node.0 as usize].mv = Some(mv);
        }
        self.moves.clear();
        Ok(())
    }

    #[inline]
    fn play(&mut self, mv: Move) -> Result<(), MoveError> {
        let removed = self.position.play_recorded(mv)?;
        if !self.allows_suicide && mv.point().is_some_and(|point| removed.contains(point)) {
            return Err(MoveError::Suicide);
        }
        Ok(())
    }

    #[cold]
    fn illegal(&self, mv: Move, reason: MoveError) -> Error {
        let line = std::iter::successors(Some(self.node), |id| self.nodes[id.0 as usize].parent);
        let number = 1 + line.filter(|id| self.nodes[id.0 as usize].mv.is_some()).count();
        let (color, vertex) = (mv.color, mv.action.to_gtp(self.position.size()));
        Error::new(Code::IllegalMove(reason), format!("move {number}, {color:?} at {vertex}: {reason}"))
    }

    /// Reads what the rest of the root depends on.
    fn start_root(&mut self) -> Result<()> {
        // A whole game, without growing: a move takes at least six bytes.
        self.nodes.reserve(if self.text.len() < 4096 { self.text.len() / 6 } else { 1 });
        self.nodes.push(Node::default());
        for Written { name, values, offset } in &self.properties {
            let blame = |error: Error| error.at(self.text, *offset);
            match &**name {
                "GM" if !matches!(values::single(values), Ok("1" | "")) => {
                    return Err(blame(error!(NotGo, "GM{values:.20} is another game; Go is GM[1]")));
                }
                "SZ" => self.position = values::empty_board(values).map_err(blame)?,
                "HA" => self.implied_handicap = values::handicap(values),
                "RU" => {
                    let rules = values.to_ascii_lowercase();
                    let forbidding = ["[jap", "[jp", "[kor", "[chin", "[aga"];
                    self.allows_suicide = !forbidding.iter().any(|start| rules.starts_with(start));
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn apply_properties(&mut self) -> Result<()> {
        let node = &mut self.nodes[self.node.0 as usize];
        for written in self.properties.drain(..) {
            meaning::apply(&written.name, written.values, node, self.position.size())
                .map_err(|error| error.at(self.text, written.offset))?;
        }
        if let Some(setup) = node.setup() {
            self.position.set_up(setup);
            self.implied_handicap.take_if(|_| !(setup.black | setup.white | setup.empty).is_empty());
        }
        Ok(())
    }

    fn place_handicap(&mut self, n_stones: u8) -> Result<()> {
        let setup = self.nodes[0].setup.get_or_insert_default();
        setup.black = fixed_handicap(self.position.size(), n_stones)?.into_iter().collect();
        self.position.set_up(setup);
        Ok(())
    }
}
