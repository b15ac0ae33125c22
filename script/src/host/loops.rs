//! Finds the line of an endless loop.
//!
//! QuickJS records positions only for calls and operations that can throw. A loop that has neither, such as
//! `while (true) {}`, is reported at the last such place before it.

fn starts_loop(line: &str) -> bool {
    let mut words =
        line.split("//").next().unwrap_or(line).split(|c: char| !c.is_alphanumeric() && !"_.*'\"".contains(c));
    !line.trim_start().starts_with(['*', '/']) && words.any(|word| matches!(word, "while" | "for" | "do"))
}

/// `reported` if it lies in a loop, to judge by indentation, and otherwise the next loop of the same top-level block.
pub(super) fn line_of_loop(source: &str, reported: u32) -> u32 {
    let lines: Vec<&str> = source.lines().collect();
    let Some((before, after)) = lines.split_at_checked(reported as usize) else { return reported };
    let mut indent = usize::MAX;
    let mut enclosing = before.iter().rev().filter(|line| !line.trim().is_empty()).filter(|line| {
        let own = line.len() - line.trim_start().len();
        let encloses = own < indent;
        indent = indent.min(own);
        encloses
    });
    if enclosing.any(|line| starts_loop(line)) {
        return reported;
    }
    let next = after.iter().take_while(|line| !line.starts_with('}')).position(|line| starts_loop(line));
    next.map_or(reported, |offset| reported + 1 + offset as u32)
}

#[cfg(test)]
mod tests {
    use super::line_of_loop;

    #[test]
    fn a_place_before_a_loop_moves_to_it_and_others_stay() {
        let source = "f(() => {\n  g(); // for now\n\n  while (true) {\n    h();\n  }\n  for (;;);\n});\nk(() => {\n  m();\n});\ndo {} while (1);";
        assert_eq!([1, 2, 4, 5, 10, 99].map(|line| line_of_loop(source, line)), [4, 4, 4, 5, 10, 99]);
    }
}
