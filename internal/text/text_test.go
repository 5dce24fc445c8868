package text

import (
	"slices"
	"strings"
	"testing"

	"featlens/internal/code"
)

func TestWords(t *testing.T) {
	for identifier, want := range map[string]string{
		"parseHTTPHeader_utf8": "parse HTTP Header utf8", "getURLs": "get URLs", "__init__": "init",
		"route53connection": "route53 connection", "MAX_SIZE": "MAX SIZE", "größeÄndern": "größe Ändern", "": "",
	} {
		if got := strings.Join(slices.Collect(Words(identifier)), " "); got != want {
			t.Errorf("Words(%q) = %q, want %q", identifier, got, want)
		}
	}
}

func TestFormsOfAWordShareATerm(t *testing.T) {
	a := NewAnalyzer()
	prose, name := a.Distinct("Connecting to the directories"), a.Distinct("connectDirectory")
	if !slices.Equal(prose, name) || len(name) != 2 {
		t.Errorf("got %v and %v", prose, name)
	}
}

func TestFirstSentence(t *testing.T) {
	for prose, want := range map[string]string{
		"Read a file,\n  e.g. a.txt. Then more.": "Read a file, e.g. a.txt.", "No stop\n:param x: y.": "No stop", "Title\n\nBody.": "Title",
	} {
		if got := FirstSentence(prose); got != want {
			t.Errorf("FirstSentence(%q) = %q, want %q", prose, got, want)
		}
	}
}

func TestUnspacedTextSharesItsTermsWithAName(t *testing.T) {
	for name, prose := range map[string]string{
		"查询库存": "先查询库存再下单。", "get用户List": "get the list，返回用户", "refreshToken": "调用refreshToken方法", "api": "ＡＰＩを呼ぶ",
		"請求書_送信": "請求書をメールで送信します", "ユーザ": "ﾕｰｻﾞｰ一覧", "読み込む": "設定を読み込んで返す", "おすすめ": "本のおすすめを返す",
		"배송비_계산": "배송비를 계산합니다", "값": "값을 더한다", "책": "책이 있으면", "최종결과": "최종결과에서 고른다", "경로": "파일경로를 찾는다",
		"token검증": "token을 검증하고", "주문": "\u110c\u116e\u1106\u116e\u11ab은",
	} {
		a := NewAnalyzer()
		own, said := a.Distinct(name), a.Distinct(prose)
		if len(own) == 0 || slices.ContainsFunc(own, func(term code.Term) bool { return !slices.Contains(said, term) }) {
			t.Errorf("%v are not all among %v", slices.Collect(Tokens(name)), slices.Collect(Tokens(prose)))
		}
	}
	for prose, want := range map[string]string{"user를 삭제합니다": "user 삭제", "注文を削除する": "注文 削除", "id가": "id"} {
		if got := strings.Join(slices.Collect(Tokens(prose)), " "); got != want {
			t.Errorf("Tokens(%q) = %q, want %q", prose, got, want)
		}
	}
	if got := FirstSentence("删除订单。然后通知客户。"); got != "删除订单。" || CountWords(got) != 3 {
		t.Errorf("the first sentence is %q, of %d words", got, CountWords(got))
	}
}
