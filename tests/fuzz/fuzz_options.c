// Each line of the input is one word of a command line, starting with the command's name. The
// options are parsed, and the command is not run.
#include "fuzz.h"
#include "quiet.h"

#include <string.h>

extern const Command render_command, test_command, merge_command, diff_command, sheet_command,
    check_command, mutate_command, eval_command, init_command, info_command, schema_command;

static const Command *const commands[] = {
    &render_command, &test_command, &merge_command, &diff_command, &sheet_command,  &check_command,
    &mutate_command, &eval_command, &init_command,  &info_command, &schema_command,
};

static Command parsed;

bool run_once(bool holds_outputs, ExitStatus *status,
              Diag *diag) __asm__("__wrap_watch_fork_rounds");

bool run_once(bool holds_outputs, ExitStatus *status, Diag *diag) {
    (void)holds_outputs, (void)diag;
    *status = EXIT_DONE;
    return true;
}

static double number_at(const Option *option, const char *options, size_t offset) {
    if (!options)
        return 0;
    const void *at = options + offset + option->offset;
    return option->type == OPTION_NUMBER ? *(const double *)at : *(const int *)at;
}

// A number that got through is in its range, or is still the default.
static ExitStatus check_options(void *options, StringList operands, Diag *diag) {
    REQUIRE(!diag->errors);
    REQUIRE(operands.count >= parsed.least_operands && operands.count <= parsed.most_operands);
    for (const OptionGroup *group = parsed.groups; group && group->options; group++) {
        for (const Option *option = group->options; option->help; option++) {
            if (option->type != OPTION_INT && option->type != OPTION_NUMBER)
                continue;
            double number = number_at(option, options, group->offset);
            REQUIRE((number >= option->min && number <= option->max) ||
                    number == number_at(option, parsed.defaults, group->offset));
        }
    }
    return EXIT_DONE;
}

static void check_refusal(const void *options, Diag *diag) {
    (void)options;
    fuzz_check_outcome(false, diag);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Arena arena = {0};
    LIST(char *) words = {0};
    for (char *rest = arena_copy(&arena, data, size); rest;)
        *LIST_PUSH(&arena, &words) = arena_string(&arena, fuzz_take_part(&rest, "\n"));
    *LIST_PUSH(&arena, &words) = NULL;
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        if (!string_equals(words.items[0], commands[i]->name))
            continue;
        parsed = *commands[i];
        parsed.run = check_options;
        parsed.refused = check_refusal;
        ExitStatus status = quiet_run(&parsed, (int)words.count - 1, words.items);
        REQUIRE(status == EXIT_DONE || status == EXIT_BAD_INPUT);
    }
    arena_finish(&arena);
    return 0;
}
