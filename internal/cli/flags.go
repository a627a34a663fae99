package cli

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// A count is a flag's whole number that cannot be negative. It is nil until the flag is given.
type count struct{ value *int }

func (c *count) Type() string { return "int" }

func (c *count) String() string {
	if c.value == nil {
		return ""
	}
	return strconv.Itoa(*c.value)
}

func (c *count) Set(text string) error {
	n, err := strconv.Atoi(text)
	if err != nil || n < 0 {
		return errors.New("give a whole number, 0 or more")
	}
	c.value = &n
	return nil
}

// or returns the number, or fallback if the flag was not given.
func (c *count) or(fallback int) int {
	if c.value == nil {
		return fallback
	}
	return *c.value
}

// A choice is a flag that takes one of a few words.
type choice[T ~string] struct {
	value *T
	words []T
}

// addChoice registers a choice, with its words in the help and in shell completion.
func addChoice[T ~string](command *cobra.Command, value *T, name, usage string, words ...T) {
	c := choice[T]{value, words}
	command.Flags().Var(c, name, usage+": "+strings.Join(c.texts(), ", "))
	// This fails only for a flag that does not exist.
	_ = command.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(c.texts(), cobra.ShellCompDirectiveNoFileComp))
}

func (c choice[T]) texts() []string {
	texts := make([]string, len(c.words))
	for i, word := range c.words {
		texts[i] = string(word)
	}
	return texts
}

func (c choice[T]) Type() string   { return "name" }
func (c choice[T]) String() string { return string(*c.value) }

func (c choice[T]) Set(text string) error {
	word := T(strings.ToLower(text))
	if !slices.Contains(c.words, word) {
		return fmt.Errorf("choose one of %s", strings.Join(c.texts(), ", "))
	}
	*c.value = word
	return nil
}

// refuseEmptyValues keeps a flag whose value is an unset shell variable from passing for a flag that was not given.
func refuseEmptyValues(command *cobra.Command, _ []string) (err error) {
	command.Flags().Visit(func(flag *pflag.Flag) {
		if flag.Value.Type() == "string" && flag.Value.String() == "" {
			err = usageError(command, fmt.Errorf("--%s was given an empty value", flag.Name))
		}
	})
	return err
}
