import { commands, keyLabel } from "../../commands";
import { Dialog } from "../controls/Dialog";

const EDITOR_KEYS = [
  { description: "Explain the PTX instruction at the cursor", keys: ["Control+I"] },
  { description: "Find and replace", keys: ["Control+F"] },
  { description: "Comment lines out, or back in", keys: ["Control+/"] },
  { description: "Undo typing, or the opening of an example or link", keys: ["Control+Z"] },
  { description: "Move the focus out of the editor", keys: ["Esc, then Tab"] },
];

export function KeysDialog({ onClose }: { onClose(): void }) {
  return (
    <Dialog title="Keyboard shortcuts" size="narrow" onClose={onClose}>
      {() => (
        <dl class="keys">
          {[...Object.values(commands), ...EDITOR_KEYS].map(({ description, keys }) => (
            <div key={description}>
              <dt>{description}</dt>
              <dd>
                {keys.map((key) => (
                  <kbd key={key}>{keyLabel(key)}</kbd>
                ))}
              </dd>
            </div>
          ))}
        </dl>
      )}
    </Dialog>
  );
}
