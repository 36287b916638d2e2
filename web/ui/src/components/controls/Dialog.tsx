import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Button } from "./Button";

interface DialogProps {
  title: string;
  size: "narrow" | "wide";
  onClose(): void;
  /** Closing through `close` gives the focus back to where it was. */
  children(close: () => void): ComponentChildren;
}

export function Dialog({ title, size, onClose, children }: DialogProps) {
  const dialog = useRef<HTMLDialogElement>(null);
  const close = () => dialog.current?.close();
  useLayoutEffect(() => dialog.current?.showModal(), []);

  return (
    <dialog ref={dialog} class={`dialog ${size}`} aria-label={title} closedby="any" onClose={onClose}>
      <div class="dialog-header">
        <h2>{title}</h2>
        <Button label="Close" icon="close" look="icon" onClick={close} />
      </div>
      <div class="dialog-body">{children(close)}</div>
    </dialog>
  );
}
