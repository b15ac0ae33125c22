//! The game tree, and a cursor in it.
//!
//! Invariant: every line from the root replays with `Board::play_recorded`, and `board` is the position at `current`.
//! Nodes live in one flat list and no walk recurses, so depth costs no stack.

use std::iter;

use crate::error::error;
use crate::{
    Action, Board, Color, Move, MoveError, Node, NodeId, Notes, Position, Result, Setup, default_komi, fixed_handicap,
};

/// Two games are equal when their trees are, whatever their ids and cursors.
#[derive(Clone, Debug)]
pub struct Game {
    pub(crate) nodes: Vec<Node>,
    current: NodeId,
    board: Board,
}

impl Game {
    /// An even game with the default komi.
    pub fn new(size: u8) -> Result<Self> {
        Position::new(size).map(|empty| Self::from_position(&empty))
    }

    /// Black's stones are on the star points, White is to play, and komi is 0.5.
    pub fn with_handicap(size: u8, n_stones: u8) -> Result<Self> {
        let stones = fixed_handicap(size, n_stones)?;
        let mut game = Self::from_position(&Position::from_stones(size, &stones, &[], Color::White)?);
        game.set_info("HA", &n_stones.to_string());
        game.set_komi(0.5)?;
        Ok(game)
    }

    /// A game whose root sets up the stones and the turn of `start`.
    pub fn from_position(start: &Position) -> Self {
        let [black, white] = Color::BOTH.map(|color| start.stones(color));
        let setup = Setup { black, white, to_play: Some(start.to_play()), ..Setup::default() };
        let is_plain = (black | white).is_empty() && start.to_play() == Color::Black;
        let root = Node { setup: (!is_plain).then(|| Box::new(setup)), ..Node::default() };
        let mut game = Self::from_nodes(start.size(), vec![root]);
        game.set_info("KM", &default_komi(start.size()).to_string());
        game
    }

    pub(crate) fn from_nodes(size: u8, nodes: Vec<Node>) -> Self {
        let mut game = Self { nodes, current: NodeId::ROOT, board: Board::new(size).expect("the size was checked") };
        game.board = game.replay(NodeId::ROOT);
        game
    }

    pub fn size(&self) -> u8 {
        self.board.size()
    }

    pub fn current(&self) -> NodeId {
        self.current
    }

    /// The position at the cursor, with the line that led to it.
    pub fn board(&self) -> &Board {
        &self.board
    }

    pub fn n_nodes(&self) -> usize {
        self.nodes.len()
    }

    pub fn node(&self, id: NodeId) -> Option<&Node> {
        self.nodes.get(id.0 as usize)
    }

    /// The comment, markup and other properties of the node at the cursor.
    pub fn notes_mut(&mut self) -> &mut Notes {
        self.nodes[self.current.0 as usize].notes_mut()
    }

    /// The first child continues the main line.
    pub fn children(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        iter::successors(self.node(id).and_then(|node| node.first_child), |&child| self[child].next_sibling)
    }

    /// The root, its first child, and so on.
    pub fn main_line(&self) -> impl Iterator<Item = NodeId> {
        iter::successors(Some(NodeId::ROOT), |&id| self[id].first_child)
    }

    /// The moves of the main line, passes included.
    pub fn main_moves(&self) -> impl Iterator<Item = Move> {
        self.main_line().filter_map(|id| self[id].mv)
    }

    /// Every node, each before its children and those before its next sibling.
    pub fn walk(&self) -> impl Iterator<Item = NodeId> {
        iter::successors(Some(NodeId::ROOT), |&id| {
            self[id].first_child.or_else(|| self.ancestry(id).find_map(|above| self[above].next_sibling))
        })
    }

    /// `id`, its parent, and so on up to the root.
    pub(crate) fn ancestry(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        iter::successors(Some(id), |&id| self[id].parent)
    }

    /// The position after a node, with the line that led to it.
    pub fn board_at(&self, id: NodeId) -> Result<Board> {
        self.node(id).map(|_| self.replay(id)).ok_or_else(|| error!(NodeNotFound, "the game has no node {}", id.0))
    }

    /// Moves the cursor. An unknown id leaves it where it is.
    pub fn go_to(&mut self, id: NodeId) -> Result<()> {
        if self.node(id).is_some_and(|node| node.parent == Some(self.current)) {
            enter(&self.nodes, id, &mut self.board);
        } else {
            self.board = self.board_at(id)?;
        }
        self.current = id;
        Ok(())
    }

    /// Moves the cursor to the first child. False at the end of a line.
    pub fn forward(&mut self) -> bool {
        self[self.current].first_child.is_some_and(|child| self.go_to(child).is_ok())
    }

    /// Moves the cursor to the parent. False at the root.
    pub fn back(&mut self) -> bool {
        let node = &self.nodes[self.current.0 as usize];
        let Some(parent) = node.parent else { return false };
        for _ in 0..usize::from(node.setup.is_some()) + usize::from(node.mv.is_some()) {
            self.board.undo();
        }
        self.current = parent;
        true
    }

    /// Plays from the cursor under all the rules, and moves the cursor there. Where the node has children, the move
    /// starts a variation, unless one of them is that move already. A resignation also sets the result.
    pub fn play(&mut self, mv: Move) -> Result<NodeId, MoveError> {
        self.board.play(mv)?;
        if mv.action == Action::Resign {
            self.set_result(&format!("{}+R", mv.color.opponent().letter()));
        }
        let known = self.children(self.current).find(|&id| self[id].mv == Some(mv) && self[id].setup.is_none());
        self.current = known.unwrap_or_else(|| add_child(&mut self.nodes, self.current));
        self.nodes[self.current.0 as usize].mv = Some(mv);
        Ok(self.current)
    }

    /// Cuts the node at the cursor, and all below it, out of the tree, and moves to its parent. False at the root.
    pub fn undo(&mut self) -> bool {
        let cut = self.current;
        if !self.back() {
            return false;
        }
        let kept: Vec<NodeId> = self.children(self.current).filter(|&child| child != cut).collect();
        let parent = &mut self.nodes[self.current.0 as usize];
        (parent.first_child, parent.last_child) = (None, None);
        kept.into_iter().for_each(|child| link(&mut self.nodes, self.current, child));
        if self[cut].mv.is_some_and(|mv| mv.action == Action::Resign) {
            self.set_result("");
        }
        true
    }

    fn replay(&self, id: NodeId) -> Board {
        let mut start = Position::new(self.size()).expect("the size was checked");
        self.nodes[0].setup().inspect(|setup| start.set_up(setup));
        let mut board = Board::from(start);
        let line: Vec<NodeId> = self.ancestry(id).take_while(|&id| id != NodeId::ROOT).collect();
        line.into_iter().rev().for_each(|id| enter(&self.nodes, id, &mut board));
        board
    }
}

fn enter(nodes: &[Node], id: NodeId, board: &mut Board) {
    let node = &nodes[id.0 as usize];
    if let Some(setup) = node.setup() {
        board.set_up(setup);
    }
    if let Some(mv) = node.mv {
        board.play_recorded(mv).expect("the move was checked when it joined the tree");
    }
}

#[inline]
pub(crate) fn add_child(nodes: &mut Vec<Node>, parent: NodeId) -> NodeId {
    let child = NodeId(nodes.len() as u32);
    nodes.push(Node { parent: Some(parent), ..Node::default() });
    link(nodes, parent, child);
    child
}

#[inline]
fn link(nodes: &mut [Node], parent: NodeId, child: NodeId) {
    nodes[child.0 as usize].next_sibling = None;
    match nodes[parent.0 as usize].last_child.replace(child) {
        Some(elder) => nodes[elder.0 as usize].next_sibling = Some(child),
        None => nodes[parent.0 as usize].first_child = Some(child),
    }
}

/// Panics on an id from another game; [`Game::node`] does not.
impl std::ops::Index<NodeId> for Game {
    type Output = Node;

    #[inline]
    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id.0 as usize]
    }
}

impl PartialEq for Game {
    fn eq(&self, other: &Self) -> bool {
        // In walk order, these two flags fix the shape of the tree.
        let shape = |node: &Node| (node.first_child.is_some(), node.next_sibling.is_some());
        let same = |a: &Node, b: &Node| {
            (a.mv, shape(a), &a.setup) == (b.mv, shape(b), &b.setup)
                && (std::ptr::eq(a.notes(), b.notes()) || a.notes() == b.notes())
        };
        self.size() == other.size() && self.walk().zip(other.walk()).all(|(a, b)| same(&self[a], &other[b]))
    }
}
