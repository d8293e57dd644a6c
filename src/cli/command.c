#include "cli/command.h"

#include "base/markup.h"
#include "base/suggest.h"
#include "cli/print.h"
#include "cli/watch.h"
#include "job/job_file.h"
#include "param/param.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { HELP_CODE = 'h', FIRST_LONG_CODE = 256, HELP_COLUMN = 28 };

typedef struct Entry {
    const Option *option;
    void *out;
    bool is_given;
} Entry;

typedef struct Parser {
    const Command *command;
    Arena *arena;
    LIST(Entry) entries;
    Diag *diag;
    bool is_watched, names_stream;
} Parser;

static void print_option(const Option *option) {
    int width = printf("  ");
    if (option->letter)
        width += printf("-%c%s", option->letter, option->name ? ", " : "");
    if (option->name)
        width += printf("%s--%s", option->letter ? "" : "    ", option->name);
    if (option->argument)
        width += printf(" %s", option->argument);
    if (width > HELP_COLUMN - 2) {
        printf("\n");
        width = 0;
    }
    printf("%*s%s", HELP_COLUMN - width, "", option->help);
    if (option->variable)
        printf(" [$%s]", option->variable);
    printf("\n");
}

static void print_help(const Command *command) {
    printf("Usage: glbake %s [OPTION]...%s%s\n%s\n", command->name, *command->operands ? " " : "",
           command->operands, command->description);
    for (const OptionGroup *group = command->groups; group && group->options; group++) {
        printf("\n%s:\n", group->title);
        for (const Option *option = group->options; option->help; option++)
            print_option(option);
    }
    printf("\n");
    print_option(&(Option){.name = "help", .letter = 'h', .help = "show this help"});
}

static const char *spelling(Arena *arena, const Option *option) {
    return option->name ? arena_format(arena, "--%s", option->name)
                        : arena_format(arena, "-%c", option->letter);
}

static const char *store_number(Arena *arena, const Option *option, const char *text, void *out) {
    bool is_whole = option->type == OPTION_INT;
    double number = 0;
    if (!string_to_number(text, &number) || number < option->min || number > option->max ||
        (is_whole && number != floor(number)))
        return arena_format(arena, "a %snumber from %.15g to %.15g", is_whole ? "whole " : "",
                            option->min, option->max);
    if (is_whole)
        *(int *)out = (int)number;
    else
        *(double *)out = number;
    return NULL;
}

static const char *store_override(Arena *arena, const Option *option, const char *text, void *out) {
    const char *value = option->to_json ? option->to_json(arena, text) : text;
    if (!value)
        return option->argument;
    *LIST_PUSH(arena, (Overrides *)out) =
        (Override){option->job_key, value, arena_format(arena, "--%s %s", option->name, text)};
    return NULL;
}

// Returns NULL, or what was expected instead of `text`.
static const char *store(Arena *arena, const Option *option, const char *text, void *out) {
    switch (option->type) {
    case OPTION_FLAG:
    case OPTION_WATCH:
        *(bool *)out = true;
        return NULL;
    case OPTION_TEXT:
        *(const char **)out = text;
        return *text ? NULL : option->argument;
    case OPTION_LIST:
        *LIST_PUSH(arena, (StringList *)out) = text;
        return NULL;
    case OPTION_CHOICE:
        *(int *)out = param_find_choice(option->choices, text);
        return *(int *)out >= 0 ? NULL : param_list_choices(arena, option->choices);
    case OPTION_OVERRIDE:
        return store_override(arena, option, text, out);
    case OPTION_CUSTOM:
        return option->parse(arena, text, out);
    default:
        return store_number(arena, option, text, out);
    }
}

static void take(Parser *parser, Entry *entry, const char *label, const char *text) {
    entry->is_given = true;
    parser->is_watched |= entry->option->type == OPTION_WATCH;
    parser->names_stream |= entry->option->argument && string_equals(text, "-");
    const char *expected = store(parser->arena, entry->option, text, entry->out);
    if (expected)
        diag_error(parser->diag, NOWHERE, "%s: expected %s, got \"%s\"", label, expected, text);
}

static Entry *entry_for(const Parser *parser, int code) {
    for (size_t i = 0; i < parser->entries.count; i++) {
        if (code == FIRST_LONG_CODE + (int)i ||
            (code && code == parser->entries.items[i].option->letter))
            return &parser->entries.items[i];
    }
    return NULL;
}

static void report_bad_option(const Parser *parser, int code, const char *argument) {
    Arena *arena = parser->arena;
    const Entry *entry = entry_for(parser, optopt);
    if (entry) {
        diag_error(parser->diag, NOWHERE, code == ':' ? "%s needs a value" : "%s takes no value",
                   spelling(arena, entry->option));
        return;
    }
    const char *typed = optopt ? arena_format(arena, "-%c", optopt)
                               : arena_copy(arena, argument, strcspn(argument, "="));
    Suggestion suggestion = {.typed = typed};
    for (size_t i = 0; i < parser->entries.count && !optopt; i++)
        suggestion_offer(&suggestion, spelling(arena, parser->entries.items[i].option));
    diag_error(parser->diag, NOWHERE, "unknown or ambiguous option %s%s", typed,
               suggestion.nearest
                   ? suggestion_phrase(&suggestion, arena)
                   : arena_format(arena, "; see `glbake %s --help`", parser->command->name));
}

static struct option *getopt_tables(const Parser *parser, Text *letters) {
    struct option *names = ARENA_NEW(parser->arena, struct option, parser->entries.count + 2);
    struct option *next = names;
    *next++ = (struct option){"help", no_argument, NULL, HELP_CODE};
    text_add(letters, ":h");
    for (size_t i = 0; i < parser->entries.count; i++) {
        const Option *option = parser->entries.items[i].option;
        if (option->letter)
            text_format(letters, "%c%s", option->letter, option->argument ? ":" : "");
        if (option->name)
            *next++ =
                (struct option){option->name, option->argument ? required_argument : no_argument,
                                NULL, FIRST_LONG_CODE + (int)i};
    }
    return names;
}

// A lone -, a negative number and a name such as -x.png, which cannot be another option, are
// values.
static bool is_another_option(const Parser *parser, const Entry *own, const char *word) {
    if (word[0] != '-' || word[1] == '-')
        return word[0] == '-';
    const Entry *other = entry_for(parser, word[1]);
    return other ? !word[2] || (other != own && other->option->argument)
                 : string_equals(word, "-h");
}

// As when a script's variable is empty.
static void report_missing_value(const Parser *parser, const Option *option, const char *next) {
    const char *name = spelling(parser->arena, option);
    diag_error(parser->diag, NOWHERE,
               "%s needs a value, but is followed by %s; if that is the value, write %s%s%s", name,
               next, name, option->name ? "=" : "", next);
}

// False if the help was asked for.
static bool parse_options(Parser *parser, int count, char **arguments) {
    Text letter_text = {0};
    const struct option *names = getopt_tables(parser, &letter_text);
    const char *letters = text_move(&letter_text, parser->arena);
    for (int code; (code = getopt_long(count, arguments, letters, names, NULL)) != -1;) {
        Entry *entry = entry_for(parser, code);
        if (code == HELP_CODE)
            return false;
        bool took_next_word = entry && entry->option->argument && optarg == arguments[optind - 1];
        if (took_next_word && is_another_option(parser, entry, optarg))
            report_missing_value(parser, entry->option, optarg);
        else if (entry)
            take(parser, entry, spelling(parser->arena, entry->option), optarg);
        else
            report_bad_option(parser, code, arguments[optind - 1]);
    }
    for (size_t i = 0; i < parser->entries.count; i++) {
        Entry *entry = &parser->entries.items[i];
        const char *text = entry->option->variable ? getenv(entry->option->variable) : NULL;
        if (!entry->is_given && text && *text)
            take(parser, entry, entry->option->variable, text);
    }
    return true;
}

ExitStatus exit_status_of(const Diag *diag) {
    return diag->machine_fault ? EXIT_MACHINE : diag->errors ? EXIT_BAD_INPUT : EXIT_DONE;
}

static ExitStatus parse_and_run(Parser *parser, int count, char **arguments) {
    const Command *command = parser->command;
    char *options = arena_alloc(parser->arena, 1, command->size);
    if (command->defaults)
        memcpy(options, command->defaults, command->size);
    for (const OptionGroup *group = command->groups; group && group->options; group++) {
        for (const Option *option = group->options; option->help; option++)
            *LIST_PUSH(parser->arena, &parser->entries) =
                (Entry){option, options + group->offset + option->offset, false};
    }
    if (!parse_options(parser, count, arguments)) {
        diag_finish(parser->diag);
        print_help(command);
        return EXIT_DONE;
    }
    StringList operands = {0};
    for (int i = optind; i < count; i++) {
        *LIST_PUSH(parser->arena, &operands) = arguments[i];
        parser->names_stream |= string_equals(arguments[i], "-");
    }
    if (!parser->diag->errors &&
        (operands.count < command->least_operands || operands.count > command->most_operands))
        diag_error(parser->diag, NOWHERE, "too %s operands; usage: glbake %s [OPTION]... %s",
                   operands.count < command->least_operands ? "few" : "many", command->name,
                   command->operands);
    if (parser->is_watched && parser->names_stream)
        diag_error(parser->diag, NOWHERE,
                   "--watch reads and writes again and again, so it needs files, not - for "
                   "standard input or output");
    if (parser->diag->errors && command->refused)
        command->refused(options, parser->diag);
    ExitStatus status = EXIT_BAD_INPUT;
    if (parser->diag->errors ||
        (parser->is_watched &&
         !watch_fork_rounds(!command->reports_in_files, &status, parser->diag)))
        return status;
    return command->run(options, operands, parser->diag);
}

static const char *running_line;

const char *command_line(void) {
    return running_line;
}

ExitStatus command_run(const Command *command, int count, char **arguments) {
    Arena arena = {0};
    Diag diag = {0};
    Text line = {0};
    text_add(&line, "glbake");
    for (int i = 0; i < count; i++)
        markup_add_shell_word(&line, arguments[i]);
    running_line = text_move(&line, &arena);
    ExitStatus status = parse_and_run(&(Parser){.command = command, .arena = &arena, .diag = &diag},
                                      count, arguments);
    if (diag.errors)
        status = exit_status_of(&diag);
    print_diag(&diag);
    diag_finish(&diag);
    arena_finish(&arena);
    return status;
}
