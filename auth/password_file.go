package auth

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
	"unicode"

	"github.com/google/renameio/v2"
	"golang.org/x/crypto/bcrypt"
)

// A PasswordFile is the path of a file of user:hash lines with bcrypt hashes, as htpasswd -B writes them.
// It is read for every login, so changes work at once.
type PasswordFile string

func (f PasswordFile) read() (map[string]string, error) {
	data, err := os.ReadFile(string(f))
	hashes := map[string]string{}
	for i, line := range strings.Split(string(data), "\n") {
		if line = strings.TrimSpace(line); line == "" {
			continue
		}
		user, hash, _ := strings.Cut(line, ":")
		if _, err := bcrypt.Cost([]byte(hash)); err != nil {
			return nil, fmt.Errorf("line %d of %s is not a user name, a colon and a bcrypt hash", i+1, f)
		}
		hashes[user] = hash
	}
	return hashes, err
}

// Validate refuses a file that cannot be read or is malformed.
func (f PasswordFile) Validate() error {
	_, err := f.read()
	return err
}

// CheckPassword implements PasswordChecker.
func (f PasswordFile) CheckPassword(_ context.Context, user, password string) (string, error) {
	hashes, err := f.read()
	if err != nil {
		return "", err
	}
	hash, known := hashes[user]
	if !known { // Take as long as for a user who exists.
		_, _ = bcrypt.GenerateFromPassword(nil, bcrypt.DefaultCost)
		return "", errors.New("not in the password file")
	}
	if bcrypt.CompareHashAndPassword([]byte(hash), []byte(password)) != nil {
		return "", errors.New("wrong password")
	}
	return user, nil
}

// SetPassword adds a user or changes one's password, and makes the file if there is none.
func (f PasswordFile) SetPassword(user, password string) error {
	if user == "" || strings.ContainsFunc(user, func(r rune) bool { return r == ':' || unicode.IsSpace(r) || unicode.IsControl(r) }) {
		return errors.New("a user name cannot be empty, or hold colons or spaces")
	}
	if password == "" {
		return errors.New("the password is empty")
	}
	hashes, err := f.read()
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	hash, err := bcrypt.GenerateFromPassword([]byte(password), bcrypt.DefaultCost)
	if err != nil {
		return err
	}
	hashes[user] = string(hash)
	var data []byte
	for _, name := range slices.Sorted(maps.Keys(hashes)) {
		data = fmt.Appendf(data, "%s:%s\n", name, hashes[name])
	}
	return renameio.WriteFile(string(f), data, 0o600)
}
