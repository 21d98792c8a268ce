// <schema-form>: a form made from a JSON Schema, which keeps its draft while the page is drawn again, and over a reload.
import { el, field } from "./fields.js";
import { morph } from "./morph.js";
import { fill } from "./note.js";
import { post } from "./server.js";

const typingPause = 150;

customElements.define(
  "schema-form",
  class extends HTMLElement {
    // A file's draft outlives the server. A run's does not outlive the run.
    get draftKey() {
      return this.dataset.preview === "preview" ? this.id : `${document.getElementById("root").dataset.epoch} ${this.id}`;
    }

    connectedCallback() {
      if (this.form) return;
      // A closed fold may hold hundreds of forms that nobody will open.
      const fold = this.closest("details:not([open])");
      if (fold) fold.addEventListener("toggle", () => this.connectedCallback(), { once: true });
      else this.build(JSON.parse(sessionStorage.getItem(this.draftKey)));
    }

    // Follows the server, unless the person has begun to type.
    refresh() {
      if (!this.form) return;
      if (!this.isDirty && this.built !== this.dataset.schema + this.dataset.initial) this.build();
      else this.preview();
    }

    build(draft) {
      const { schema, initial, label, main, preview } = this.dataset;
      this.built = schema + initial;
      this.isDirty = Boolean(draft);
      this.initial = draft?.initial ?? JSON.parse(initial);
      const root = JSON.parse(schema);
      this.fields = field(root, draft?.value ?? this.initial, { root, isRequired: true, id: this.id });
      this.foreseen = el("div", { className: "foreseen", ariaLive: "polite" });
      this.discard = el("button", { type: "button", hidden: !draft || preview !== "preview", onclick: () => this.reset() }, "Discard changes");
      const send = el("button", { type: "submit", id: `${this.id}-send`, className: main === undefined ? "" : "main" }, label);
      this.form = el("form", { oninput: () => this.changed(), onsubmit: (event) => this.send(event) }, this.fields.node, this.foreseen);
      this.form.append(el("div", { className: "buttons" }, send, this.discard));
      this.replaceChildren(this.form);
      this.preview();
    }

    typed() {
      return { value: this.fields.read() ?? {}, initial: this.initial };
    }

    changed() {
      this.isDirty = true;
      this.discard.hidden = this.dataset.preview !== "preview";
      if (!this.querySelector("[type=password]")) sessionStorage.setItem(this.draftKey, JSON.stringify(this.typed()));
      this.preview();
    }

    reset() {
      sessionStorage.removeItem(this.draftKey);
      this.build();
    }

    send(event) {
      event.preventDefault();
      this.dispatchEvent(new CustomEvent("send", { bubbles: true, detail: { typed: this.typed(), done: () => this.reset() } }));
    }

    preview() {
      if (!this.dataset.preview) return;
      clearTimeout(this.timer);
      const timer = (this.timer = setTimeout(async () => {
        if (!this.isConnected) return;
        const isReady = this.isDirty || [...this.form.elements].every((control) => control.validity.valid);
        const outcome = isReady ? await post(this.dataset.preview, { ...JSON.parse(this.dataset.body), ...this.typed() }) : {};
        if (timer !== this.timer) return;
        if (outcome.error || this.foreseen.classList.contains("bad")) fill(this.foreseen, outcome);
        else morph(this.foreseen, outcome.html ?? "");
      }, typingPause));
    }
  },
);
