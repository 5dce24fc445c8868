package e2e

import (
	"fmt"
	"strings"
	"testing"
)

func TestRequirementsInChineseJapaneseAndKoreanFindTheirCode(t *testing.T) {
	t.Parallel()
	r := newRepo(t, `
-- zh/a.py --
def 冻结账户(x): pass
-- ja/b.py --
def b7(x):
    """在庫の引当を取り消す。"""
-- ko/c.py --
def 쿠폰_발급(x): pass
`)
	for i := range 40 {
		r.write(fmt.Sprintf("filler%d/m.py", i), fmt.Sprintf("def step%d(x):\n    \"\"\"记录日志。ログを書く。로그를 쓴다.\"\"\"\n", i))
	}
	for requirement, name := range map[string]string{
		"密码错误三次后冻结该账户": "冻结账户", "キャンセル時に在庫引当を戻します": "b7", "신규 회원에게 쿠폰을 발급합니다": "쿠폰_발급",
	} {
		got := r.context("new/n.py", "-r", requirement)
		if names := entityNames(got); len(names) == 0 || !strings.HasSuffix(names[0], name) {
			t.Errorf("%s gives %v", requirement, names)
		}
		mustContain(t, strings.ToLower(fmt.Sprint(got.Features)), strings.ReplaceAll(name, "_", " "))
		mustContain(t, r.run("features", requirement, "-n", "1"), name)
	}
}
