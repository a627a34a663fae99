const caption = byId("board").appendChild(element("p", "after"));
const frame = byId("board").appendChild(element("pre", "frame"));
caption.hidden = data.steps === 0;
// Room for the tallest frame keeps the buttons in one place.
frame.style.setProperty("--rows", data.frames.reduce((most, text) => Math.max(most, text.trimEnd().split("\n").length), 0));
byId("moves").style.setProperty("--column", "18rem");

const entry = (index) => [element("bdi", "", data.moves[index])];
const sentence = (index) => (data.changes[index] ? [...entry(index), " ", element("bdi", "faint", data.changes[index])] : entry(index));

// A wide character gets two columns, as in a terminal, so that the rows of a picture line up.
const literally = (text) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
const wide = data.wide && new RegExp(`(${data.wide.map(literally).join("|")})`, "u");
const cells = (text) => (wide ? text.split(wide).map((part, i) => (i % 2 ? element("span", "wide", part) : part)) : [text]);

// A listed position is made of facts: the atoms on a line of atoms, and otherwise whole lines.
const facts = (line) => (/^(\([^()]*\) ?)+$/.test(line) ? line.split(/(?<=\))( )/) : [line]);

function drawFrame(made) {
  const lines = (data.frames[made] ?? "").trimEnd().split("\n");
  const before = made > 0 && !data.pictured && new Set(data.frames[made - 1].split("\n").flatMap(facts));
  frame.replaceChildren();
  for (const line of lines) {
    for (const fact of before ? facts(line) : [line]) {
      const holder = frame.appendChild(element(before && fact !== " " && !before.has(fact) ? "mark" : "span", ""));
      for (const cell of cells(fact)) holder.append(cell);
    }
    frame.append("\n");
  }
  caption.replaceChildren(...(made === 0 ? ["The start."] : [`After move ${made}: `, ...sentence(made - 1)]));
}

const stepTo = planStepper({ sentence: entry, entry: sentence }, drawFrame);
