// Whatever people do in however many tabs, all that they typed and did not delete is in the list in the end.

import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { EXAMPLES, FakeStorage, nextTurn, Tab } from "./tabs.js";

const LINK = { document: { language: "llvm", source: "the text of a link" }, linkId: "link" };
const WORD = /<typed word \d+>/g;

/** The model is a set: each act of typing adds a word that is typed nowhere else. */
class Browser {
  shared = new FakeStorage();
  tabs = [new Tab(this.shared)];
  typed = new Set();
  count = 0;

  word() {
    const word = `<typed word ${this.count++}>`;
    this.typed.add(word);
    return word;
  }

  /** Too unlike any other text to count as an edit of it. */
  newText() {
    const filler = String.fromCharCode(0x4e00 + this.count).repeat(20);
    return filler + this.word() + filler;
  }

  /** Someone who is told that drafts are not being stored makes room before leaving. */
  heedWarning(tab) {
    tab.life.save();
    if (tab.store.drafts.problem.value) {
      this.shared.quota = Number.POSITIVE_INFINITY;
    }
  }
}

function pick(tab, choice) {
  tab.life.save();
  const all = tab.store.drafts.all.value;
  return all[choice % all.length];
}

const ACTIONS = {
  type: (tab, browser) => tab.store.source.setText(tab.text + browser.word()),
  paste: (tab, browser) => tab.store.source.setText(browser.newText()),
  openFile: (tab, browser) => tab.store.openFiles([new File([browser.newText()], "kernel.cu")]),
  pause: (tab) => tab.life.save(),
  setTarget: (tab) => tab.store.source.setTarget({ sm: "sm_52" }),
  setLanguage: (tab, _browser, choice) => tab.store.chooseLanguage(EXAMPLES[choice % 3].id),
  setBreakpoint: (tab) => tab.store.breakpoints.toggle("source", 1),
  openExamples(tab, _browser, choice) {
    for (let count = 0; count <= choice; count++) {
      tab.store.openExample(EXAMPLES[count % 3]);
    }
  },
  undo: (tab) => tab.store.history.undo(),
  redo: (tab) => tab.store.history.redo(),
  nextStop: (tab, _browser, choice) => tab.store.tour.goTo(choice % 3),
  visitTour: (tab, _browser, choice) => tab.reload({ tour: { id: "tour", index: choice % 3 } }),
  visitLink: (tab) => tab.reload({ link: LINK }),
  async reload(tab) {
    const [text, tour] = [tab.text, tab.store.tour.place.value];
    tab.reload({ tour });
    await nextTurn();
    assert.equal(tab.text, text);
  },
  openDraft(tab, _browser, choice) {
    const draft = pick(tab, choice);
    if (draft) {
      tab.store.draftList.open(draft);
      assert.equal(tab.text, draft.document.source);
    }
  },
  deleteDraft(tab, browser, choice) {
    const draft = pick(tab, choice);
    if (!draft) {
      return;
    }
    tab.store.draftList.remove(draft);
    if (choice % 2) {
      tab.store.draftList.undelete(draft);
      return;
    }
    for (const word of draft.document.source.match(WORD) ?? []) {
      browser.typed.delete(word);
    }
  },
  fillStorage(_tab, browser, choice) {
    browser.shared.quota = browser.shared.used + choice * 20;
  },
  newTab: (_tab, browser) => browser.tabs.push(new Tab(browser.shared)),
  duplicateTab: (tab, browser) => browser.tabs.push(tab.duplicate()),
  closeTab(tab, browser) {
    browser.heedWarning(tab);
    tab.close();
    const others = browser.tabs.filter((other) => other !== tab);
    browser.tabs = others.length > 0 ? others : [new Tab(browser.shared)];
  },
};

test("no sequence of actions in several tabs loses what was typed", async () => {
  const action = fc.constantFrom(...Object.keys(ACTIONS), "type", "type", "type", "pause");
  const actions = fc.array(fc.tuple(action, fc.nat(3), fc.nat(25)), { maxLength: 40, size: "max" });
  const property = fc.asyncProperty(actions, async (sequence) => {
    const browser = new Browser();
    for (const [name, tab, choice] of sequence) {
      await ACTIONS[name](browser.tabs[tab % browser.tabs.length], browser, choice);
      await nextTurn();
    }
    for (const tab of browser.tabs) {
      browser.heedWarning(tab);
      tab.close();
    }
    const listed = new Tab(browser.shared).listed.join();
    assert.deepEqual(
      [...browser.typed].filter((word) => !listed.includes(word)),
      [],
    );
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});
