// The token arrives in the link's fragment. It moves to this tab's storage, out of screenshots.
if (location.hash) {
  sessionStorage.setItem('token', location.hash.slice(1));
  history.replaceState(null, '', location.pathname);
}
addEventListener('hashchange', () => location.reload());

export async function call(name, request = {}) {
  const response = await fetch(`api/${name}`, {
    method: 'POST',
    headers: {Authorization: `Bearer ${sessionStorage.getItem('token')}`},
    body: JSON.stringify(request),
  }).catch(() => {
    throw new Error('The console has stopped. Start quayhand console again, and open the link that it prints.');
  });
  const answer = await response.json();
  if (!response.ok) throw Object.assign(new Error(answer.error), {status: response.status});
  return answer;
}
