CREATE TABLE `blocks` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`kind` text NOT NULL,
	`first_ms` integer NOT NULL,
	`last_ms` integer NOT NULL,
	`calls` integer NOT NULL,
	`rules` integer NOT NULL
);
--> statement-breakpoint
CREATE TABLE `call_keys` (
	`ts` integer NOT NULL,
	`key` integer NOT NULL,
	PRIMARY KEY(`ts`, `key`)
) WITHOUT ROWID;
--> statement-breakpoint
CREATE TABLE `documents` (
	`kind` text NOT NULL,
	`key` text NOT NULL,
	`value` text NOT NULL,
	PRIMARY KEY(`kind`, `key`)
);
--> statement-breakpoint
CREATE TABLE `parts` (
	`block` integer NOT NULL,
	`part` integer NOT NULL,
	`data` blob NOT NULL,
	PRIMARY KEY(`block`, `part`)
);
