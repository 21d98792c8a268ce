import { StrictMode, useEffect, useState } from "react";
import { createRoot } from "react-dom/client";

function Tool({ name, description, properties = {}, annotations, execute }) {
  useEffect(() => {
    const controller = new AbortController();
    const inputSchema = { type: "object", properties, required: Object.keys(properties) };
    document.modelContext.registerTool({ name, description, inputSchema, annotations, execute }, { signal: controller.signal });
    return () => controller.abort();
  });
}

function Notes() {
  const [notes, setNotes] = useState();
  const sync = async (options) => setNotes(await (await fetch("/api/notes", options)).json());
  const save = (next) => sync({ method: "PUT", body: JSON.stringify(next) });
  useEffect(() => void sync(), []);
  if (!notes) return <p>Loading</p>;

  async function add({ text }) {
    if (typeof text !== "string") return { error: { code: "INVALID_INPUT", message: "The text is missing." } };
    const note = { id: crypto.randomUUID(), text };
    await save([...notes, note]);
    return { note };
  }
  async function pin({ id }) {
    if (!notes.some((note) => note.id === id)) return { error: { code: "NOT_FOUND", message: "No such note." } };
    await save(notes.map((note) => ({ ...note, pinned: note.id === id })));
    return { pinned: id };
  }
  const text = { type: "string", description: "What the note says." };
  const id = { type: "string", description: "The id that add_note returned." };
  return (
    <>
      <ul>{notes.map((note) => <li key={note.id} className={note.pinned ? "pinned" : ""}>{note.text}</li>)}</ul>
      <button id="clear" onClick={() => confirm("Clear all notes?") && save([])}>Clear</button>
      <Tool name="add_note" description="Adds a note to the board. Returns it, with its id." properties={{ text }} execute={add} />
      {notes.length > 0 && <Tool name="pin_note" description="Pins one note to the top of the board." properties={{ id }} execute={pin} />}
    </>
  );
}

createRoot(document.getElementById("root")).render(<StrictMode><Notes /></StrictMode>);
