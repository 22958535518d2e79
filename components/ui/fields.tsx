import clsx from "clsx";
import type { ComponentProps, ReactNode } from "react";

const CONTROL =
  "min-w-0 max-w-full rounded-md border border-edge bg-card font-normal text-ink text-sm disabled:opacity-50";

interface FieldProps {
  label: string;
  hint?: ReactNode;
  className?: string;
  children: ReactNode;
}

/** A label above one `Input`, `Select` or `Textarea`. */
export function Field({ label, hint, className, children }: FieldProps) {
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: the control is the child.
    <label className={clsx("flex min-w-0 flex-col gap-1", className)}>
      <span className="font-medium">{label}</span>
      {children}
      {hint && <span className="text-muted text-xs">{hint}</span>}
    </label>
  );
}

export function Input({ className, ...rest }: ComponentProps<"input">) {
  return <input {...rest} className={clsx(CONTROL, "h-8 px-2.5", className)} />;
}

export function Select({ className, ...rest }: ComponentProps<"select">) {
  return <select {...rest} className={clsx(CONTROL, "h-8 truncate px-1.5", className)} />;
}

export function Textarea({ className, ...rest }: ComponentProps<"textarea">) {
  return (
    <textarea spellCheck={false} {...rest} className={clsx(CONTROL, "p-2.5 font-mono text-xs", className)} />
  );
}

export function Checkbox({ label, className, ...rest }: ComponentProps<"input"> & { label: ReactNode }) {
  return (
    <label className={clsx("inline-flex min-h-6 items-center gap-2", className)}>
      <input type="checkbox" {...rest} className="size-3.5 shrink-0" />
      {label}
    </label>
  );
}
