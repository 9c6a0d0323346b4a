use crate::{Place, Problem, text::parse_number};

/// Hands out a file's words or lines, and knows which line it is on.
pub(super) struct Words<'a> {
    lines: Box<dyn Iterator<Item = (usize, &'a str)> + 'a>,
    line_number: usize,
    rest_of_line: &'a str,
}

impl<'a> Words<'a> {
    pub(super) fn new(lines: impl Iterator<Item = (usize, &'a str)> + 'a) -> Self {
        Self { lines: Box::new(lines), line_number: 1, rest_of_line: "" }
    }

    pub(super) fn problem(&self, cause: impl ToString) -> Problem {
        Problem::at(Place::Line(self.line_number), cause)
    }

    /// Moves to the next text, past blank lines and the marks that old tools end a file with.
    fn skip_blanks(&mut self) -> Option<()> {
        let is_blank = |c: char| c.is_whitespace() || c == '\0' || c == '\x1a';
        loop {
            self.rest_of_line = self.rest_of_line.trim_matches(is_blank);
            if !self.rest_of_line.is_empty() {
                return Some(());
            }
            (self.line_number, self.rest_of_line) = self.lines.next()?;
        }
    }

    /// What is left of the next line that has any text.
    pub(super) fn line(&mut self) -> Option<&'a str> {
        self.skip_blanks()?;
        Some(std::mem::take(&mut self.rest_of_line))
    }

    /// A brace or a colon is a word of its own. `wanted` says what the file lacks if it ends here.
    pub(super) fn word(&mut self, wanted: &str) -> Result<&'a str, Problem> {
        if self.skip_blanks().is_none() {
            return Err(
                self.problem(format!("the file ends where {wanted} should be. Was it cut short?"))
            );
        }
        let ends_word = |c: char| c.is_whitespace() || "{}:".contains(c);
        let end = self.rest_of_line.find(ends_word).map_or(self.rest_of_line.len(), |at| at.max(1));
        let word;
        (word, self.rest_of_line) = self.rest_of_line.split_at(end);
        Ok(word)
    }

    pub(super) fn unexpected(&self, wanted: &str, found: &str) -> Problem {
        let found: String = found.chars().take(40).flat_map(char::escape_debug).collect();
        self.problem(format!("expected {wanted}, found `{found}`"))
    }

    pub(super) fn expect(&mut self, keyword: &str) -> Result<(), Problem> {
        let wanted = format!("`{keyword}`");
        let word = self.word(&wanted)?;
        if word.eq_ignore_ascii_case(keyword) {
            Ok(())
        } else {
            Err(self.unexpected(&wanted, word))
        }
    }

    pub(super) fn skip_colon(&mut self) {
        self.rest_of_line = self.rest_of_line.trim_start().trim_start_matches(':');
    }

    /// Takes a name, which may hold any character, and the `{` after it.
    pub(super) fn name_and_brace(&mut self) -> Result<&'a str, Problem> {
        let line = self.rest_of_line;
        let opens_block = |&(at, _): &(usize, &str)| {
            let after = line[at + 1..].split_whitespace().next();
            after.is_none_or(|word| word.eq_ignore_ascii_case("OFFSET"))
        };
        let end = line.match_indices('{').find(opens_block).map_or(line.len(), |(at, _)| at);
        self.rest_of_line = &line[end..];
        self.expect("{")?;
        Ok(line[..end].trim())
    }

    pub(super) fn number(&mut self, wanted: &str) -> Result<f64, Problem> {
        let word = self.word(wanted)?;
        parse_number(word).ok_or_else(|| self.unexpected(wanted, word))
    }

    /// Passes over the numbers that come next on this line, and counts them.
    pub(super) fn skip_numbers(&mut self) -> usize {
        let numbers =
            self.rest_of_line.split_whitespace().take_while(|word| parse_number(word).is_some());
        let mut count = 0;
        for number in numbers {
            self.rest_of_line = &self.rest_of_line.trim_start()[number.len()..];
            count += 1;
        }
        count
    }

    pub(super) fn count(&mut self, wanted: &str) -> Result<u64, Problem> {
        let word = self.word(wanted)?;
        let whole =
            word.split_once('.').filter(|(_, part)| part.bytes().all(|digit| digit == b'0'));
        whole.map_or(word, |(whole, _)| whole).parse().map_err(|_| self.unexpected(wanted, word))
    }
}
