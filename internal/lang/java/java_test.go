package java

import (
	"testing"

	"featlens/internal/lang/langtest"
)

func TestFixtures(t *testing.T) { langtest.CheckFixtures(t, Language{}, "testdata/*.txtar") }
